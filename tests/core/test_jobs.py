from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from core import jobs
from core.errors import Conflict
from core.models import AuditEvent, Job
from tests.cli import eventually
from tests.store import settle

pytestmark = pytest.mark.usefixtures("store")


def settled(job):
    settle()
    job.refresh_from_db()
    return job


def stray(state, attempts=0, lease=-jobs.LEASE):
    """A job that no message names."""
    return Job.objects.create(
        kind="probe", state=state, attempts=attempts, lease_until=timezone.now() + lease
    )


def test_a_worker_runs_a_job_once_and_its_progress_is_seen(tmp_path):
    gate = tmp_path / "gate"
    job = jobs.enqueue("probe", None, waits_for=str(gate))
    try:
        eventually(Job.objects.filter(state="running", done=1, total=2).exists)
        jobs.run(job.pk)  # as a second copy of its message would
    finally:
        gate.touch()
    assert (settled(job).state, job.done, job.attempts) == ("done", 2, 1)


def test_a_job_starts_only_when_its_transaction_commits():
    with jobs.inline(), transaction.atomic():
        jobs.enqueue("probe", None)
        assert Job.objects.get().state == "queued"
    assert Job.objects.get().state == "done"


def test_a_job_is_rolled_back_with_its_change():
    with jobs.inline(), transaction.atomic():
        jobs.enqueue("probe", None)
        transaction.set_rollback(True)
    assert not Job.objects.exists()


def test_an_inline_job_reports_to_its_caller():
    reports = []
    with jobs.inline(lambda *report: reports.append(report)):
        jobs.enqueue("probe", None)
    assert reports == [(1, 2), (2, 2)]


def test_a_refused_job_keeps_the_reason_and_can_be_retried(tmp_path):
    job = jobs.enqueue("probe", None, needs=str(tmp_path / "file"))
    assert (settled(job).state, job.error) == ("failed", "The file is missing.")
    (tmp_path / "file").touch()
    jobs.retry(None, job)
    assert (settled(job).state, job.error) == ("done", "")
    assert AuditEvent.objects.get().action == "job.retried"


def test_only_a_failed_job_can_be_retried():
    job = settled(jobs.enqueue("probe", None))
    with pytest.raises(Conflict):
        jobs.retry(None, job)
    assert not AuditEvent.objects.exists()


def test_a_crash_fails_the_job_even_if_no_database_could_store_its_text():
    with jobs.inline():
        jobs.enqueue("probe", None, crashes_with=[ord("ж"), 0, 0xD800])
    job = Job.objects.get()
    assert (job.state, job.error) == ("failed", "ValueError: ж??")


@pytest.mark.parametrize(("state", "attempts"), [("queued", 0), ("running", 1)])
def test_the_worker_restarts_a_job_whose_message_or_worker_was_lost(state, attempts):
    job = settled(stray(state, attempts))
    assert (job.state, job.attempts) == ("done", attempts + 1)


def test_a_job_that_keeps_losing_its_worker_fails():
    job = settled(stray("running", jobs.MAX_ATTEMPTS))
    assert (job.state, job.attempts) == ("failed", jobs.MAX_ATTEMPTS)


def test_a_job_within_its_lease_is_left_alone():
    job = stray("running", 1, lease=timedelta(hours=1))
    jobs.sweep()
    job.refresh_from_db()
    job.delete()
    assert (job.state, job.attempts) == ("running", 1)


def test_a_running_job_renews_its_lease(monkeypatch):
    monkeypatch.setattr(jobs, "LEASE", timedelta(seconds=0.3))
    job = stray("running", 1, lease=timedelta(hours=1))
    row = Job.objects.filter(pk=job.pk)
    with jobs._lease_renewed(row):
        renewed = eventually(row.exclude(lease_until=job.lease_until).first)
    assert renewed.lease_until > job.created_at


def test_a_burst_of_jobs_all_run_once():
    for _ in range(200):
        jobs.enqueue("probe", None)
    settle()
    assert Job.objects.filter(state="done", attempts=1).count() == 200
