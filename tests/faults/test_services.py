"""PostgreSQL and Redis going down and coming back. Each test has a server of its own."""

import socket
from concurrent.futures import as_completed
from itertools import islice

import pytest
import requests
from django.db import connection
from django.utils import timezone

from annotation.models import Judgment, Retrieval
from core import jobs, presence, stalls, tokens
from core.models import Job
from search import indexing
from tests import stack
from tests.cli import eventually
from tests.faults.rig import Visitor, broken_chains, end_leases, events
from tests.store import settle

pytestmark = pytest.mark.server_only


def search(owner, query, text):
    fields = {"revision": query.revision, "purpose": "short", "text": text}
    return owner.post(f"/queries/{query.pk}/search/", data=fields)


def test_work_goes_on_across_a_crash_of_postgresql(rig, team, pooled, tmp_path):
    postgresql, beat = rig.own_postgresql(), tmp_path / "heartbeat"
    first, second = pooled.candidates.all()[:2]
    bearer = {"Authorization": f"Bearer {tokens.create(None, team.engineer)}"}
    worker, owner = rig.worker("--heartbeat", beat), Visitor(rig.web(), team.owner)
    assert owner.judge(pooled, first, "relevant").status_code == 200
    built = events("index.built")
    rig.trap.set('UPDATE "core_job" SET "done"|INSERT INTO "annotation_candidate"')
    indexing.request_rebuild(None)
    assert search(owner, pooled, "поливная вода").status_code == 302
    rig.trap.wait(2)
    elsewhere = Job.objects.filter(kind="probe")  # It stands for a job of a worker that is alive.
    elsewhere.create(kind="probe", state="running", lease_until=timezone.now() + jobs.LEASE * 100)

    with postgresql.down():
        rig.trap.release()
        eventually(lambda: len(worker.said("A job failed")) == 2)
        page, verdict = owner.get("/"), owner.judge(pooled, second, "relevant")
        api = requests.get(f"{owner.web.url}/api/v1/sets/", headers=bearer, timeout=60)
        assert {reply.status_code for reply in (page, verdict, api, owner.get("/healthz"))} == {503}
        assert "The database is down" in page.text
        assert (api.json()["code"], api.headers["Retry-After"]) == ("unavailable", "5")
        eventually(lambda: worker.said("Lost jobs were not looked for"))

    connection.close()
    elsewhere.update(lease_until=timezone.now())  # as after a long outage
    beat.unlink(missing_ok=True)
    eventually(beat.exists)
    assert elsewhere.get().state == "running"
    elsewhere.delete()

    assert Judgment.objects.count() == 1
    assert owner.judge(pooled, second, "relevant").status_code == 200
    settle()
    assert list(Job.objects.order_by("-pk").values_list("state", "attempts")[:2]) == [("done", 2)] * 2
    assert pooled.candidates.filter(code="a.pdf").count() == 1
    assert (events("index.built"), indexing.state().complete, broken_chains()) == (built + 1, True, [])
    assert eventually(lambda: presence.names() == {presence.WORKER, presence.web()})


def test_an_outage_does_not_count_as_the_jobs_fault_unless_it_never_ends(rig, monkeypatch):
    def interrupted(progress):
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    monkeypatch.setitem(jobs._handlers, "interrupted", interrupted)
    monkeypatch.setattr(jobs, "RECONNECT_SECONDS", 0)
    job, states = Job.objects.create(kind="interrupted", lease_until=timezone.now()), []
    for _ in range(jobs.MAX_INTERRUPTED):
        jobs.run(job.pk)
        states.append(Job.objects.get().state)
    assert states == ["queued"] * (jobs.MAX_INTERRUPTED - 1) + ["failed"]
    assert "terminating connection" in Job.objects.get().error


def test_pools_fill_while_redis_is_down_and_after_it_restarts_empty(rig, team, pooled):
    redis = rig.enter_context(stack.Redis(*stack.free_ports(1))).wait()
    rig.configure(REDIS_URL=redis.url)
    owner = Visitor(rig.web(), team.owner)
    assert search(owner, pooled, "поливная вода").status_code == 302
    eventually(lambda: redis.ask("LLEN celery") == ":1")

    with redis.down():
        rig.worker()
        assert owner.judge(pooled, pooled.candidates.first(), "relevant").status_code == 200
        assert search(owner, pooled, "такси").status_code == 302
        eventually(lambda: Retrieval.objects.get(search__text="такси").job.state == "done")

    assert (redis.ask("LLEN celery"), Retrieval.objects.get(search__text="поливная вода").outstanding) == (
        ":0",
        True,
    )
    end_leases()
    settle()
    assert pooled.candidates.filter(code="a.pdf").exists()

    # No sweep takes a job with such a lease, so only a message can have started it.
    job = Job.objects.create(kind="probe", lease_until=timezone.now() + jobs.LEASE * 100)
    rig.run("shell", "--command", f"from core import jobs; jobs.wake({job.pk})")
    settle()
    assert set(Job.objects.values_list("state", "attempts")) == {("done", 1)}


def test_nothing_of_judging_waits_for_a_redis_and_an_opensearch_that_hang(rig, team, pooled):
    silent = rig.enter_context(socket.create_server(("127.0.0.1", 0), backlog=100)).getsockname()[1]
    web = rig.web(
        REDIS_URL=f"redis://127.0.0.1:{silent}", OPENSEARCH_URL=f"http://127.0.0.1:{silent}", HANGS=1
    )
    owner, count = Visitor(web, team.owner), 24
    typing = f"/slots/{team.new_set('next').slots.first().pk}/check/"  # It searches for needs like this one.
    checks = [rig.background.submit(owner.post, typing, data={"wording": "вода"}) for _ in range(count)]
    answered = islice(as_completed(checks), count - 3 * stalls.MOST_WAITING)
    assert {each.result().status_code for each in answered} == {200}

    candidate = pooled.candidates.first()
    pages = ["/", f"/queries/{pooled.pk}/", f"/queries/{pooled.pk}/judge/", f"/candidates/{candidate.pk}/"]
    assert {owner.get(page).status_code for page in pages} == {200}
    assert owner.judge(pooled, candidate, "relevant").status_code == 200
    assert search(owner, pooled, "поливная вода").status_code == 302
    assert sum(not each.done() for each in checks) >= stalls.MOST_WAITING
