import pytest
from django.test import Client

from annotation import sets
from core.limits import API_BODY
from tests.api.calling import Api, error
from tests.pages.checks import nothing_changes

SETS = "/api/v1/sets/"


@pytest.fixture
def api(people):
    return Api(people.admin).client


def test_whatever_goes_wrong_under_the_api_has_the_one_shape(api):
    json = {"content_type": "application/json"}
    replies = {
        (404, "not_found"): [
            *map(api.get, ["/api/", "/api/v2/sets/", f"{SETS}a b/", f"{SETS}?page=x", f"{SETS}?page=0"]),
            api.get("/api/v1/schema/?format=none"),
            api.post(SETS.rstrip("/"), {}, **json),
        ],
        (405, "method_not_allowed"): [api.delete(SETS), api.options(SETS), api.post("/api/v1/docs/")],
        (406, "not_acceptable"): [api.get("/api/v1/schema/", headers={"Accept": "image/png"})],
        (415, "unsupported_media_type"): [api.post(SETS, {"slug": "a"})],
        (411, "length_required"): [api.post(SETS, "", **json, headers={"Transfer-Encoding": "chunked"})],
        (413, "too_large"): [api.post(SETS, {}, **json, CONTENT_LENGTH=str(API_BODY + 1))],
        (400, "invalid"): [
            api.post(SETS, body, **json) for body in ("[]", "null", "", '{"title": "\\u0000"}')
        ],
        (400, "bad_request"): [api.get(SETS, headers={"Host": "elsewhere.test"})],
    }
    for expected, responses in replies.items():
        assert [error(response) for response in responses] == [expected] * len(responses)


def test_the_schema_takes_only_a_language_that_exists_and_a_plain_version(client, store):
    for odd in ("lang=%00", "lang=../..", "version=a%0Ab"):
        assert error(client.get(f"/api/v1/schema/?{odd}")) == (400, "invalid")
    assert client.get("/api/v1/schema/?lang=ru").status_code == 200


def test_json_that_could_not_be_stored_or_walked_is_a_parse_error(api):
    deep = ['{"title":' + "[" * depth + "]" * depth + "}" for depth in (33, 950, 100_000)]
    odd = ["{", b"\xff", '{"\\ud800": 1}', '{"title": NaN}', '{"title": 1e999}', "9" * 5000]
    with nothing_changes():
        assert {error(api.post(SETS, body, "application/json")) for body in deep + odd} == {
            (400, "parse_error")
        }


def test_a_crash_has_the_same_shape_and_tells_nothing(people, monkeypatch):
    people.new_set()
    api = Api(people.admin).client
    api.raise_request_exception = False
    monkeypatch.delattr(sets, "fingerprint")
    assert api.get(SETS).json() == {"code": "internal_server_error", "detail": "Internal Server Error"}


def test_a_session_writes_only_with_its_csrf_token(people):
    browser, body = Client(enforce_csrf_checks=True), {"slug": "laws", "title": "Laws"}
    browser.force_login(people.admin)
    with nothing_changes():
        assert error(browser.post(SETS, body, "application/json")) == (403, "permission_denied")
    headers = {"X-CSRFToken": browser.get("/").cookies["csrftoken"].value}
    assert browser.post(SETS, body, "application/json", headers=headers).status_code == 201


def test_a_read_is_still_sent_to_its_closing_slash_and_pages_keep_their_own_errors(api):
    assert api.get(SETS.rstrip("/")).url == SETS
    assert api.get("/nowhere/")["Content-Type"].startswith("text/html")
