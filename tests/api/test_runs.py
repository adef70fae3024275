import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core.models import Job
from evaluation import baselines, runs
from evaluation.models import Run
from search import systems
from tests.api.calling import Api, error
from tests.evaluation.releases import URL, freeze_and_hold
from tests.pages.checks import nothing_changes
from tests.search.corpora import act, load

WORSE = {"ru-01": ["a.pdf", "9-1"], "ky-01": []}


@pytest.fixture
def api(team):
    return Api(team.engineer)


def freeze_again(team, relevance_set):
    load([act("900", "Статья 1. Связь\nПочта работает по будням.")])
    team.freeze(relevance_set)


def test_a_started_run_is_polled_listed_and_read(api, release):
    started = api.post(f"{URL}runs/", system="lexical")
    assert started.status_code == 202
    job = api.get(started["Location"]).json()
    assert (job["state"], job["done"], job["total"]) == ("done", 2, 2)
    run = job["run"]
    assert api.get(run["url"]).json() == run == api.get(f"{URL}runs/").json()["results"][1]
    assert api.get(f"{run['url']}run.json").json()["overall"] == run["overall"]
    assert api.get(f"{run['url']}run.trec").content == api.get(f"{URL}baseline.trec").content


def test_a_failed_run_says_why_and_stays_among_the_jobs(api, release):
    job = api.post(f"{URL}runs/", system="dense").json()
    assert (job["state"], job["run"], bool(job["error"])) == ("failed", None, True)
    assert api.get(f"{URL}jobs/").json()["results"] == [job]
    assert error(api.post(f"{URL}runs/", system="none")) == (400, "refused")


def test_no_run_starts_before_the_baseline(team, api, ready):
    freeze_and_hold(team, ready)
    assert error(api.post(f"{URL}runs/", system="lexical")) == (409, "conflict")
    assert error(api.post(f"{URL}runs/upload/", name="mine", rankings=WORSE)) == (409, "conflict")


def test_a_run_is_uploaded_as_json_or_as_a_trec_file_and_a_bad_one_changes_nothing(api, release):
    def upload(content):
        return api.client.post(
            f"{URL}runs/upload/", {"name": "file", "file": SimpleUploadedFile("run", content)}
        )

    with nothing_changes():
        assert error(upload(b"ru-01 Q0 101 1 2 x\nru-01 Q0 101 2 1 x\n")) == (400, "refused")
        assert error(api.post(f"{URL}runs/upload/", name="mine", rankings={"1": ["101"]})) == (400, "refused")
    replies = [
        api.post(f"{URL}runs/upload/", name="mine", rankings=WORSE),
        upload(b"ru-01 Q0 9-1 2 1 x\nru-01 Q0 a.pdf 1 2 x\n"),
    ]
    assert [(reply.status_code, reply.json()["overall"]["RR@10"]) for reply in replies] == [(201, 0.25)] * 2
    assert Run.objects.count() == 3


def test_runs_are_compared_and_reported(team, api, release):
    ids = f"{baselines.of(release).pk},{(run := runs.upload(None, release, 'mine', WORSE)).pk}"
    [compared] = api.get(f"{URL}comparison/", {"runs": ids, "measures": "mrr@10"}).json()["runs"]
    assert {name: cell["difference"] for name, cell in compared["overall"].items()} == {"RR@10": -0.75}
    for url in (f"{URL}comparison.html?runs={ids}", f"{URL}runs/{run.pk}/report.html"):
        report = api.get(url)
        assert (report["Content-Type"], "mine" in report.text) == ("text/html; charset=utf-8", True)
        assert report["Content-Disposition"].startswith("attachment")
    for asked, expected in {
        "": "invalid",
        "1,x": "invalid",
        run.pk: "refused",
        f"{ids},0": "not_found",
    }.items():
        assert error(api.get(f"{URL}comparison/", {"runs": asked}))[1] == expected


def test_holes_are_sent_and_a_run_is_rescored_on_a_later_release(team, api, ready, release):
    freeze_again(team, ready)
    url = api.post(f"{URL}runs/upload/", name="mine", rankings=WORSE).json()["url"]
    assert error(api.post(f"{url}rescore/", release=1)) == (400, "refused")
    rescored = api.get(api.post(f"{url}rescore/", release=2)["Location"]).json()["run"]
    assert ("/releases/2/" in rescored["url"], rescored["origin"]) == (True, api.get(url).json()["id"])
    assert api.post(f"{url}holes/").json() == {"queries": 1, "documents": 1}
    assert api.post(f"{url}holes/", depth=10).json() == {"queries": 0, "documents": 0}


def test_a_run_or_a_job_is_found_only_under_its_own_release(team, api, ready, release):
    job = runs.start(None, release, systems.current())
    freeze_again(team, ready)
    later, pooling = URL.replace("/1/", "/2/"), Job.objects.filter(kind="pool").first()
    for url in (f"{later}jobs/{job.pk}/", f"{later}runs/{runs.of_job(job).pk}/", f"{URL}jobs/{pooling.pk}/"):
        assert error(api.get(url)) == (404, "not_found")


def test_the_aliases_are_those_of_the_judged_documents(api, release):
    assert api.get(f"{URL}aliases.json").json() == {"9-1": "101"}
