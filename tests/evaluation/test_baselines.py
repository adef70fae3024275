import json

import pytest

from core import audit, jobs
from core.canonical import sha256
from core.errors import Conflict, Refused
from core.models import AuditChain, AuditEvent, Job
from evaluation import baselines
from search import indexing, systems
from search.models import Corpus
from tests.evaluation.releases import approved, freeze_and_hold, run_baseline
from tests.search.corpora import act, load
from tests.store import drop_indexes, settle
from tests.team import WORDINGS


def another_act():
    load([act("900", "Статья 1. Связь\nПочта работает по будням.")])


def test_a_freeze_has_the_worker_save_an_audited_baseline(team):
    release = team.freeze(approved(team))
    run, job = baselines.of(release), Job.objects.get(pk=release.baseline_job_id)
    report = run.report()
    assert (job.state, job.done, job.total) == ("done", 2, 2)
    assert report["overall"].items() >= {"R@10": 1, "RR@10": 1, "Judged@10": 1}.items()
    assert list(report["by_language"]) == ["ru", "ky"]
    assert report["queries"][0]["relevant"] == ["101"]
    assert run.results[1] == {
        "id": "ky-01",
        "language": "ky",
        "query": WORDINGS["ky"],
        "ranking": ["007", "008"],
    }
    event = AuditEvent.objects.get(action="baseline.saved", chain="set:laws")
    assert json.loads(event.after) == {"release": 1, "sha256": sha256(bytes(run.content))}
    assert not list(audit.faults(AuditChain.objects.get(name="set:laws")))


def test_running_the_job_again_changes_nothing_even_on_another_corpus(team):
    release = team.freeze(approved(team))
    another_act()
    baselines.compute(release, lambda done, total: None)
    assert release.runs.count() == AuditEvent.objects.filter(action="baseline.saved").count() == 1


def test_two_workers_that_overlap_save_one_baseline(team):
    release = freeze_and_hold(team, approved(team))
    baselines.compute(release, lambda done, total: baselines.compute(release, lambda done, total: None))
    assert release.runs.count() == AuditEvent.objects.filter(action="baseline.saved").count() == 1


def test_relevant_documents_that_no_search_returned_lower_recall(team):
    [query, _] = baselines.of(team.freeze(approved(team, ["101", "a.pdf", "0404"]))).report()["queries"]
    assert query["relevant"] == ["0404", "101", "a.pdf"]
    assert (query["measures"]["R@10"], query["missing_codes"]) == (1 / 3, ["0404"])


def test_a_judged_code_that_became_an_alias_counts_as_its_document(team):
    laws = approved(team, ["3-38"])
    load([act("112309", "Статья 1. Срок ежегодного отпуска\nСрок ежегодного отпуска.", aliases=["3-38"])])
    release = team.freeze(laws)
    report = baselines.of(release).report()
    assert (report["overall"]["R@10"], report["aliases"]) == (1, {"3-38": "112309", "9-1": "101"})
    assert b"ru-01 0 3-38 1\n" in bytes(release.files.get(name="qrels.txt").content)


def test_a_run_keeps_a_hundred_distinct_documents_however_many_fragments_match(team):
    code = "\n".join(f"Статья {n}. Срок ежегодного отпуска\nСрок ежегодного отпуска." for n in range(1, 151))
    load([act("long", code), *(act(f"n{n}", "Статья 1. Учёт\nУчёт отпуска.") for n in range(110))])
    ranking = baselines.of(team.freeze(approved(team, pool_depth=1))).results[0]["ranking"]
    assert len(ranking) == len(set(ranking)) == 100
    assert "long" in ranking


def test_the_baseline_is_on_the_system_of_the_freeze_and_not_a_later_one(team):
    release = freeze_and_hold(team, approved(team))
    systems.save(team.engineer, "lexical", "lexical", {"title": 1, "heading": 0, "text": 0})
    run_baseline(release)
    report = baselines.of(release).report()
    assert (report["system"]["version"], report["overall"]["R@10"]) == (1, 1)


def test_without_the_corpus_of_the_freeze_it_fails_and_the_next_release_cures_it(team):
    release = freeze_and_hold(team, approved(team))
    another_act()
    job = run_baseline(release)
    assert job.failed
    assert "freeze the same labels as the next release" in job.error
    assert baselines.of(release) is None
    assert baselines.of(team.freeze(release.set)).report()["release"] == 2


def test_a_corpus_that_changes_while_it_searches_leaves_no_baseline(team):
    release = freeze_and_hold(team, approved(team))
    with pytest.raises(Refused, match="changed before the run could finish"):
        baselines.compute(release, lambda done, total: another_act())
    assert not release.runs.exists()


def test_it_waits_for_an_unfinished_import(team):
    release = freeze_and_hold(team, approved(team))
    Corpus.objects.update(importing=True)
    assert "does not hold the whole corpus" in run_baseline(release).error
    Corpus.objects.update(importing=False)
    assert run_baseline(release).state == "done"


def test_a_failed_search_is_no_zero_and_an_engineer_can_retry(team):
    release = freeze_and_hold(team, approved(team))
    drop_indexes()
    job = run_baseline(release)
    assert "The search for ru-01 failed" in job.error
    assert "Retry once the search works" in job.error
    assert baselines.of(release) is None

    indexing.request_rebuild(team.engineer)
    settle()
    jobs.retry(team.engineer, job)
    settle()
    assert baselines.of(release).report()["overall"]["R@10"] == 1
    with pytest.raises(Conflict):
        jobs.retry(team.admin, job)
