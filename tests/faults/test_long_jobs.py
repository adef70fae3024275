from django.db.models import F

from annotation.models import Retrieval
from core import jobs
from core.models import Job
from search import indexing, systems
from search.locking import corpus_lock, vectors_lock
from tests.cli import eventually
from tests.faults.rig import events


def test_many_long_jobs_of_every_kind_do_not_hold_up_pooling(rig, team, release):
    slot = team.new_set("next", {"ru": 1}).slots.get()
    run = {"slug": "laws", "number": 1, "title": "", "version_id": systems.current().pk}
    rig.trap.set('FROM "annotation_release"')
    with corpus_lock(), vectors_lock():
        for number in range(8):
            indexing.request_rebuild(None)
            jobs.enqueue("embed", None, force=True)
            jobs.enqueue("run", None, ticket=str(number), **run)
        worker = rig.worker(TARAZA_NEURAL=True)
        rig.trap.wait()
        eventually(Job.objects.filter(kind="index", state="running").exists)

        query = team.draft(slot, lock=True)
        eventually(lambda: Retrieval.objects.get(search__query=query).job.state == "done")
        worker.kill()  # before it loads a model
    assert query.candidates.exists()
    assert Job.objects.filter(kind__in=["index", "run"], state__in=Job.PENDING).count() == 16


def test_a_worker_that_was_given_up_for_lost_stops_at_its_next_step(rig, team):
    built = events("index.built")
    rig.trap.set('SELECT .* FROM "core_job" WHERE "core_job"."id" = .* LIMIT 21')  # It has claimed the job.
    job, worker = indexing.request_rebuild(None), rig.worker()
    rig.trap.wait()
    Job.objects.filter(pk=job.pk).update(attempts=F("attempts") + 1, state="done")  # as another worker would
    rig.trap.release()

    eventually(lambda: events("index.built") > built or worker.said("given up for lost"))
    assert events("index.built") == built
