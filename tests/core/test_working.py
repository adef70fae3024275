from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from core import jobs, lanes
from core.models import Job, Receipt
from tests.cli import eventually
from tests.store import settle

ENQUEUE = "from core import jobs; jobs.enqueue('probe', None, **{})"


@pytest.fixture
def migrated(installation):
    installation.configure(DJANGO_SETTINGS_MODULE="tests.settings")
    installation.run("migrate")
    return installation


def states(installation):
    return installation.python("print(*Job.objects.order_by('pk').values_list('state', flat=True))")


def test_receipts_are_kept_for_a_week(store):
    for days in (6, 8):
        Receipt.objects.create(key=days, created_at=timezone.now() - timedelta(days=days))
    eventually(lambda: not Receipt.objects.filter(key=8).exists())
    assert Receipt.objects.get().key == "6"


def test_a_worker_refuses_a_store_that_needs_migrating(installation):
    result = installation.run("worker", check=False)
    assert result.returncode == 1
    assert "taraza migrate" in result.stderr


def test_a_stopped_worker_finishes_its_running_job(migrated, tmp_path):
    migrated.python(ENQUEUE.format({"waits_for": str(tmp_path / "gate")}))
    worker = migrated.start("worker")
    try:
        eventually(lambda: states(migrated) == "running")
        worker.terminate()
        assert states(migrated) == "running"
    finally:
        (tmp_path / "gate").touch()
    assert worker.wait(60) == 0
    assert states(migrated) == "done"


@pytest.mark.server_only
def test_a_workers_threads_replace_their_broken_connections(store):
    burst = sum(lanes.THREADS.values()) * 2
    for _ in range(2):
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        for _ in range(burst):
            jobs.enqueue("probe", None)
        Job.objects.create(kind="probe", lease_until=timezone.now())  # Only the sweeper finds this one.
        settle(timeout=jobs.LEASE.total_seconds() * 0.9)  # before a dropped message would be sent again
    assert Job.objects.filter(state="done").count() == 2 * (burst + 1)
