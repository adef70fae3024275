from datetime import timedelta

import pytest
import pytrec_eval
from django.utils import timezone

from core.canonical import sha256
from core.models import Job
from evaluation import baselines
from tests.evaluation.releases import URL, approved, client_of, freeze_and_hold


def test_the_baseline_is_served_as_it_was_stored(team):
    content = bytes(baselines.of(team.freeze(approved(team))).content)
    api = client_of(team.engineer)
    response = api.get(f"{URL}baseline.json")
    assert (response.content, response["ETag"]) == (content, f'"{sha256(content)}"')
    assert api.get(f"{URL}baseline.json", headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_trec_eval_gives_the_baselines_figures_from_the_exported_files(team):
    team.freeze(approved(team, ["102", "a.pdf"]))
    api = client_of(team.engineer)
    qrels = pytrec_eval.parse_qrel(api.get(f"{URL}qrels.txt").text.splitlines())
    run = pytrec_eval.parse_run(api.get(f"{URL}baseline.trec").text.splitlines())
    oracle = pytrec_eval.RelevanceEvaluator(qrels, {"recall_10", "recip_rank"}).evaluate(run)
    for query in api.get(f"{URL}baseline.json").json()["queries"]:
        scores, measures = run[query["id"]], query["measures"]
        assert list(scores) == query["ranking"]
        assert list(scores.values()) == sorted(set(scores.values()), reverse=True)
        assert oracle[query["id"]] == {"recall_10": measures["R@10"], "recip_rank": measures["RR@10"]}
    assert oracle["ru-01"] == {"recall_10": 0.5, "recip_rank": 0.5}


def test_a_release_lists_only_its_own_runs(team):
    team.freeze(approved(team, slug="other"))
    baseline = baselines.of(team.freeze(approved(team)))
    [listed] = client_of(team.engineer).get(f"{URL}runs/").json()["results"]
    assert (listed["id"], listed["is_baseline"]) == (baseline.pk, True)
    for key in ("system", "overall", "by_language"):
        assert listed[key] == baseline.report()[key]


@pytest.mark.parametrize(
    ("state", "code", "words"),
    [("failed", "baseline_failed", "Held back."), ("running", "baseline_pending", "not ready")],
)
def test_a_baseline_that_is_not_there_is_an_error_and_the_labels_are_still_served(team, state, code, words):
    job = Job.objects.filter(pk=freeze_and_hold(team, approved(team)).baseline_job_id)
    api = client_of(team.engineer)
    job.update(state=state, lease_until=timezone.now() + timedelta(hours=1))
    responses = [api.get(URL + name) for name in ("baseline.json", "baseline.trec", "runs/")]
    job.update(state="failed")
    for response in responses:
        assert (response.status_code, response.json()["code"]) == (409, code)
        assert words in response.json()["detail"]
    assert api.get(f"{URL}bundle.zip").status_code == 200
