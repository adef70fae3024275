import hashlib

import pytest

from annotation.models import Release
from core import tokens
from tests.evaluation.releases import URL, approved, client_of

STORED = {
    "": "manifest.json",
    "relevance-set.json": "relevance-set-v1.json",
    "relevance-set-v1.json": "relevance-set-v1.json",
    **{name: name for name in ("qrels.txt", "bundle.zip", "evidence.json", "manifest.json")},
}
EVERY_URL = [URL + name for name in [*STORED, "baseline.json", "baseline.trec", "runs/"]]


@pytest.fixture
def release(team):
    return team.freeze(approved(team))


def test_sets_come_with_their_quotas_and_releases(team, release):
    team.new_set("next", {"ru": 3})
    laws, following = client_of(team.engineer).get("/api/v1/sets/").json()["results"]
    assert following.items() >= {"slug": "next", "title": "Next", "quotas": {"ru": 3}, "releases": []}.items()
    [listed] = laws["releases"]
    assert (listed["url"], listed["sha256"]) == (f"http://testserver{URL}", release.sha256)
    assert (laws["quotas"], listed["baseline"]) == ({"ru": 1, "ky": 1}, "done")


def test_every_file_is_the_stored_bytes_under_their_sha256(team, release):
    api = client_of(team.engineer)
    for name, stored in STORED.items():
        response = api.get(URL + name)
        assert response.content == bytes(release.files.get(name=stored).content)
        assert response["ETag"] == f'"{hashlib.sha256(response.content).hexdigest()}"'
        again = api.get(URL + name, headers={"If-None-Match": response["ETag"]})
        assert (again.status_code, again.content, again["ETag"]) == (304, b"", response["ETag"])
        assert api.get(URL + name, headers={"If-None-Match": '"other"'}).status_code == 200


def test_a_download_has_its_own_type_and_a_telling_name_whatever_the_client_accepts(team, release):
    api = client_of(team.engineer)
    for name, media_type, filename in [
        ("relevance-set.json", "application/json", "relevance-set-v1.json"),
        ("qrels.txt", "text/plain; charset=utf-8", "laws-v1-qrels.txt"),
        ("bundle.zip", "application/zip", "laws-v1-bundle.zip"),
    ]:
        for accept in ("application/zip", "text/html", "text/plain", "nonsense"):
            response = api.get(URL + name, headers={"Accept": accept})
            assert response["Content-Type"] == media_type
            assert response["Content-Disposition"] == f'attachment; filename="{filename}"'


def test_a_missing_wrong_or_revoked_token_gets_401_in_json(team, release, client):
    revoked = tokens.create(None, team.engineer)
    tokens.revoke(None, team.engineer.tokens.get())
    for headers in ({}, *({"Authorization": f"Bearer {token}"} for token in ("", "wrong", "ü", revoked))):
        for url in EVERY_URL:
            response = client.get(url, headers={"Accept": "text/html", **headers})
            assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
            assert response.json().keys() == {"code", "detail"}


def test_only_engineers_and_admins_are_let_in_by_token_or_session(team, release, client):
    for person, status in ((team.engineer, 200), (team.admin, 200), (team.reviewer, 403)):
        client.force_login(person)
        for api in (client, client_of(person)):
            assert {api.get(url).status_code for url in EVERY_URL} == {status}
    assert client.get(URL).json() == {
        "code": "forbidden",
        "detail": "Only an engineer or an admin may do this.",
    }


def test_nobody_changes_a_release_through_the_api(team, release):
    api = client_of(team.superuser, can_write=True)
    for method in (api.post, api.put, api.patch, api.delete):
        assert {method(URL + name).json()["code"] for name in STORED} == {"method_not_allowed"}
    assert Release.objects.get() == release


def test_what_does_not_exist_is_404_in_json(team, release):
    api = client_of(team.engineer)
    for tail in (
        *("none/releases/1/", "laws/releases/2/qrels.txt", f"laws/releases/{10**30}/runs/", "?page=9"),
        *("laws/releases/1/notes.txt", "laws/releases/1/%00", "laws/releases/1/relevance-set-v2.json"),
    ):
        response = api.get(f"/api/v1/sets/{tail}")
        assert (response.status_code, response.json()["code"]) == (404, "not_found")
