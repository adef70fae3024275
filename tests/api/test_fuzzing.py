"""No input gives a 500, or a reply that the schema does not describe."""

import json
import subprocess
import sys

import pytest

from core import tokens
from evaluation import runs
from search import systems
from tests.api.calling import SET, Api, error
from tests.evaluation.releases import URL
from tests.team import fresh

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
CONFIG = """
[parameters]
"path.slug" = "laws"
"path.number" = 1
"query.page" = {{ dictionary = "pages", probability = 0.8 }}
"query.runs" = {{ dictionary = "runs", probability = 0.8 }}
[dictionaries]
pages.values = [1]
runs.values = ["{baseline},{run}", "{run},{run}"]
[[operations]]
include-path-regex = "/queries/"
parameters."path.id" = {query}
[[operations]]
include-path-regex = "/runs/"
parameters."path.id" = {run}
[[operations]]
include-path-regex = "/jobs/"
parameters."path.id" = {job}
[[operations]]
include-method = "PATCH"
include-path = "/api/v1/sets/{{slug}}/"
parameters."path.slug" = "spare"
"""
ODD = ["\0", "\ud800", "%s {0}", "я" * 5000, 10**30, -(10**30), 1.5, None, True, [], {}]


def test_schemathesis_finds_no_crash_and_no_reply_off_the_schema(team, approved, release, site, tmp_path):
    team.new_set("spare")
    job = runs.start(None, release, systems.current())
    ids = {
        "baseline": release.runs.first().pk,
        "run": runs.of_job(job).pk,
        "job": job.pk,
        "query": approved.pk,
    }
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(**ids))
    token = tokens.create(None, team.superuser, can_write=True)
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{site}/api/v1/schema/", "--checks", CHECKS),
        *(
            "--header",
            f"Authorization: Bearer {token}",
            "--max-redirects",
            "0",
            "--phases",
            "coverage,fuzzing",
        ),
        *("--seed", "1", "--max-examples", "10", "--generation-database", "none"),
        *("--suppress-health-check", "all", "--report", "har", "--report-har-path", "calls.har"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    calls = json.loads((tmp_path / "calls.har").read_text())["log"]["entries"]
    reached = {call["request"]["url"].split("?")[0] for call in calls if call["response"]["status"] == 200}
    deep = [f"{SET}queries/{approved.pk}/", f"{URL}jobs/{job.pk}/", f"{URL}comparison/"]
    assert {site + path for path in deep} <= reached


@pytest.mark.parametrize(
    "nest", [lambda odd: odd, lambda odd: [odd], lambda odd: {"ru-01": [odd], str(odd): odd}]
)
def test_one_odd_value_in_an_otherwise_sound_request_is_no_crash(team, release, nest):
    """Random bodies seldom pass validation, and so seldom reach the database."""
    api, run = Api(team.superuser), f"{URL}runs/{release.runs.get().pk}/"
    free = team.new_set("free", {"ru": 2}).slots.first()
    draft, at = team.draft(free, by=team.superuser), "/api/v1/sets/free/"
    sound = [
        (api.post, "/api/v1/sets/", {"slug": "new", "title": "New", "pool_depth": 5, "quotas": {"ru": 1}}),
        (api.patch, SET, {"title": "New", "blind": True, "quotas": {"ru": 1, "ky": 1}}),
        (api.post, f"{at}slots/assign/", {"slots": ["ru-02"], "owner": "superuser", "reviewer": "third"}),
        (api.post, f"{at}queries/", {"slot": "ru-02", "wording": "вода", "need": "Полив", "answered": []}),
        (api.patch, f"{at}queries/{draft.pk}/", {"revision": 0, "need": "Отдых", "kind": "act"}),
        (api.post, f"{at}queries/{draft.pk}/withdraw/", {"revision": 0, "reason": "Нет."}),
        (api.post, f"{URL}runs/", {"system": "lexical"}),
        (api.post, f"{URL}runs/upload/", {"name": "mine", "rankings": {"ru-01": ["101"]}}),
        (api.post, f"{run}rescore/", {"release": 2}),
        (api.post, f"{run}holes/", {"depth": 1}),
    ]
    for send, url, body in sound:
        for name, odd in ((name, odd) for name in body for odd in ODD):
            revision = {"revision": fresh(draft).revision} if "revision" in body else {}
            reply = send(url, **body | revision | {name: nest(odd)})
            assert reply.status_code < 300 or error(reply)[0] < 500
