"""Every operation that the schema lists, tried as each kind of caller."""

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import resolve

from evaluation import runs
from search import systems
from tests.api.calling import Api, error
from tests.pages.checks import nothing_changes, routes
from tests.team import WORDINGS, person

EVERYONE = {"owner", "admin", "engineer"}
INSIDERS, ENGINEERS, ADMINS = {"owner", "admin"}, {"engineer", "admin"}, {"admin"}
READERS = {
    **dict.fromkeys(["api-sets", "api-set", "api-progress"], EVERYONE),
    **dict.fromkeys(["api-slots", "api-queries", "api-query"], INSIDERS),
    **dict.fromkeys(["api-workloads", "api-members"], ADMINS),
}
# A body that passes validation, so that only the caller's role can be the cause, and who is refused.
WRITES = {
    "api-sets": ({"slug": "new", "title": "New"}, EVERYONE - ADMINS),
    "api-set": ({"title": "New"}, EVERYONE - ADMINS),
    "api-member": ({}, EVERYONE - ADMINS),
    "api-assign": ({"slots": ["ru-01"], "owner": "third"}, EVERYONE - ADMINS),
    "api-balance": ({"slots": ["ru-01"]}, EVERYONE - ADMINS),
    "api-queries": ({"slot": "ru-01", "wording": "вода"}, {"engineer"}),
    "api-query": ({"revision": 1, "law": "either"}, {"engineer", "admin"}),
    "api-withdraw": ({"revision": 1, "reason": "Причина."}, {"engineer"}),
    **dict.fromkeys(["api-runs", "api-upload", "api-rescore", "api-holes"], ({}, {"owner"})),
}


@pytest.fixture
def operations(client, approved, release):
    job = runs.start(None, release, systems.current())
    ids = {"queries": approved.pk, "runs": runs.of_job(job).pk, "jobs": job.pk}
    both = ",".join(str(run.pk) for run in release.runs.all())
    found = []
    for path, methods in client.get("/api/v1/schema/?format=json").json()["paths"].items():
        pk = ids.get(path.split("/{id}")[0].rsplit("/", 1)[1])
        parameters = next(iter(methods.values())).get("parameters", [])
        chosen = {p["name"]: p["schema"]["enum"][0] for p in parameters if "enum" in p["schema"]}
        url = path.format(slug="laws", number=1, id=pk, username="third", **chosen)
        found += [(method, f"{url}?runs={both}", resolve(url).url_name) for method in methods]
    return found


def call(client, method, url, body=None):
    return getattr(client, method)(url, body, content_type="application/json")


def test_each_reading_is_open_to_its_roles_alone_and_a_release_to_no_mere_annotator(team, operations):
    clients = {name: Api(getattr(team, name), can_write=False) for name in EVERYONE}
    for url, name in [(url, name) for method, url, name in operations if method == "get"]:
        allowed = ENGINEERS if "/releases/" in url else READERS[name]
        replies = {who: client.get(url) for who, client in clients.items()}
        statuses = {who: reply.status_code for who, reply in replies.items()}
        assert statuses == {who: 200 if who in allowed else 403 for who in EVERYONE}, url
        assert "/releases/" in url or WORDINGS["ru"] not in replies["engineer"].text


def test_no_write_is_open_to_a_stranger_a_read_only_token_or_the_wrong_role(team, operations):
    clients = {name: Api(getattr(team, name)).client for name in EVERYONE}
    reader = Api(team.superuser, can_write=False).client
    with nothing_changes():
        for method, url, name in operations:
            assert error(call(Client(), method, url)) == (401, "not_authenticated")
            if method != "get":
                body, refused = WRITES[name]
                assert error(call(reader, method, url, body)) == (403, "read_only_token")
                assert {error(call(clients[who], method, url, body)) for who in refused} == {
                    (403, "forbidden")
                }


def test_the_schema_lists_every_url_so_that_these_tests_try_it(operations):
    served = {name for route, name in routes() if route.startswith("api/")}
    assert served - {name for _method, _url, name in operations} <= {"api-schema", "api-docs", None}


def test_to_an_outsider_a_set_does_not_exist(team, operations):
    outsider = Api(person("outsider", is_annotator=True, is_engineer=True)).client
    assert outsider.get("/api/v1/sets/").json()["results"] == []
    with nothing_changes():
        for method, url, name in operations:
            expected = 403 if name in ("api-workloads", "api-members", "api-member") else 404
            if name != "api-sets":
                assert call(outsider, method, url).status_code == expected, url


def test_the_schema_is_valid_and_has_no_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/sets/" in (tmp_path / "schema.yml").read_text()
