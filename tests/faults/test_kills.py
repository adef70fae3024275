"""kill -9 in the middle of the work."""

import json

import pytest
import requests

from annotation import releases
from annotation.models import Judgment, Query, Release, ReleaseFile, Retrieval
from core import checkup, jobs
from core.models import Job
from evaluation import runs
from evaluation.models import Run, Trace
from search import indexing, retrieval, systems
from tests.cli import eventually
from tests.faults.rig import Visitor, broken_chains, end_leases, events
from tests.search.corpora import act
from tests.store import settle

PROGRESS = 'UPDATE "core_job" SET "done"'


def kill_a_worker_after(rig, statement):
    rig.trap.set(statement)
    worker = rig.worker()
    rig.trap.wait()
    worker.kill()
    rig.trap.release()


def recover(rig, job):
    end_leases()
    rig.worker()
    settle()
    job.refresh_from_db()
    assert (job.state, job.attempts, broken_chains()) == ("done", 2, [])


def kill_the_web_after(rig, statement, person, send):
    """Returns the same person at a new server."""
    visitor = Visitor(rig.web(), person)
    rig.trap.set(statement)
    reply = rig.background.submit(send, visitor)
    rig.trap.wait()
    visitor.web.kill()
    rig.trap.release()
    assert isinstance(reply.exception(), requests.ConnectionError)
    visitor.web = rig.web()
    return visitor


def found(text):
    return [hit.code for hit in retrieval.search(systems.current(), text)]


def test_a_pool_whose_worker_is_killed_is_filled_once(rig, team, slot):
    query = team.draft(slot, lock=True)
    kill_a_worker_after(rig, 'INSERT INTO "annotation_candidate"')
    assert (query.candidates.count(), Retrieval.objects.get().outstanding) == (0, True)

    recover(rig, Retrieval.objects.get().job)
    assert sorted(query.candidates.values_list("code", flat=True)) == sorted(found(query.wording))
    assert events("pool.search_finished") == 1


def test_the_doctor_misses_a_killed_worker_once_a_job_needs_it(rig):
    worker = rig.worker()
    eventually(lambda: not list(checkup.workers()))
    worker.kill()
    assert eventually(lambda: [finding.fault for finding in checkup.workers()])
    jobs.enqueue("probe", None)
    assert [finding.fault for finding in checkup.workers()] == [True]


def test_the_old_index_answers_until_a_killed_rebuild_is_done_again(rig, team):
    before, built = found("срок"), events("index.built")
    job = indexing.request_rebuild(None)
    kill_a_worker_after(rig, PROGRESS)
    assert (found("срок"), indexing.state().complete, events("index.built")) == (before, True, built)

    recover(rig, job)
    assert (found("срок"), indexing.state().complete, events("index.built")) == (before, True, built + 1)


def test_an_upload_outlives_the_web_that_took_it_and_the_worker_that_began_it(rig, team):
    engineer = Visitor(rig.web(), team.engineer)
    file = json.dumps(act("900", "Статья 1. Пчёлы\nПасека стоит вдали от школ."))
    assert engineer.post("/corpus/upload/", files={"file": ("acts.jsonl", file)}).status_code == 302
    engineer.web.kill()
    end_leases()  # The message may have died with the server.
    kill_a_worker_after(rig, 'INSERT INTO "search_edition"')
    assert found("пасека") == []

    recover(rig, Job.objects.get(kind="import"))
    assert (found("пасека"), indexing.state().complete) == (["900"], True)


@pytest.mark.parametrize("kind", ["baseline", "run"])
def test_a_run_whose_worker_is_killed_is_saved_whole_and_once(request, rig, team, approved, kind):
    if kind == "baseline":
        job = releases.freeze(team.admin, approved, 1).baseline_job
    else:
        job = runs.start(team.engineer, request.getfixturevalue("release"), systems.current())
    saved = Run.objects.count()
    kill_a_worker_after(rig, 'INSERT INTO "evaluation_trace"')
    assert (Run.objects.count(), Trace.objects.count()) == (saved, saved)

    recover(rig, job)
    assert (Run.objects.count(), Trace.objects.count(), events(f"{kind}.saved")) == (saved + 1, saved + 1, 1)


def test_a_freeze_whose_web_is_killed_leaves_no_release_and_can_be_sent_again(rig, team, approved):
    def freeze(admin):
        return admin.post("/sets/laws/releases/", data={"number": 1})

    admin = kill_the_web_after(rig, 'INSERT INTO "annotation_releasefile"', team.admin, freeze)
    assert (Release.objects.count(), ReleaseFile.objects.count(), events("release.frozen")) == (0, 0, 0)
    assert not Job.objects.filter(kind="baseline").exists()

    assert freeze(admin).status_code == 302
    admin.web.kill()
    end_leases()
    rig.worker()
    settle()
    assert (Release.objects.get().number, Run.objects.get().is_baseline, broken_chains()) == (1, True, [])


def test_a_lock_whose_web_is_killed_leaves_a_draft_and_no_search(rig, team, slot):
    query = team.draft(slot)
    need = {"need": query.need, "origin": query.origin, "kind": query.kind, "law": query.law}
    fields = {"wording": query.wording, **need, "revision": query.revision, "public_only": "on", "lock": "1"}

    def lock(owner):
        return owner.post(f"/queries/{query.pk}/draft/", data=fields)

    owner = kill_the_web_after(rig, 'INSERT INTO "annotation_retrieval"', team.owner, lock)
    assert (Query.objects.get().state, Job.objects.filter(kind="pool").count()) == ("draft", 0)
    assert lock(owner).status_code == 302
    assert (Query.objects.get().state, Job.objects.filter(kind="pool").count()) == ("judging", 1)


def test_an_acknowledged_verdict_outlives_the_web_and_an_interrupted_one_can_be_sent_again(rig, team, pooled):
    first, second = pooled.candidates.all()[:2]
    owner = kill_the_web_after(
        rig,
        'INSERT INTO "core_auditevent"',
        team.owner,
        lambda owner: owner.judge(pooled, first, "relevant"),
    )
    assert not Judgment.objects.exists()

    assert [owner.judge(pooled, each, "relevant").status_code for each in (first, second)] == [200, 200]
    owner.web.kill()
    assert (Judgment.objects.filter(verdict="relevant").count(), broken_chains()) == (2, [])
