"""`taraza doctor` and the status page, with the checks that `core` makes."""

import shutil
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from core import checkup, health, presence
from core.models import Job
from tests import stack
from tests.cli import eventually
from tests.pages.browsing import Browser
from tests.pages.checks import nothing_changes

LONG_AGO, LATER = timezone.now() - timedelta(hours=1), timezone.now() + timedelta(days=1)


@pytest.fixture
def unseen(store):
    """The worker would mend what a test breaks, so nothing is committed."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def faults(output):
    return [
        line.split(None, 1)[1].partition(":")[0] for line in output.splitlines() if line.startswith("FAULT")
    ]


def test_a_sound_store_passes_and_is_left_as_it_was(people):
    eventually(lambda: presence.WORKER in presence.names())
    output = StringIO()
    with nothing_changes():
        call_command("doctor", stdout=output)
    assert {"ok       Database", "ok       Workers"} <= set(output.getvalue().splitlines())


def test_pending_migrations_are_named_with_their_cure(installation):
    result = installation.run("doctor", check=False)
    assert (result.returncode, faults(result.stdout), result.stderr) == (1, ["Database"], "")
    assert "Cure: Run `taraza migrate`." in result.stdout


@pytest.mark.embedded_only
def test_every_service_that_is_down_is_named_without_its_password(installation):
    place = f"user:sesame@127.0.0.1:{stack.free_ports(1)[0]}"
    urls = {"DATABASE_URL": f"postgres://{place}/x", "REDIS_URL": f"redis://{place}"}
    installation.configure(**urls, OPENSEARCH_URL=f"http://{place}")
    result = installation.run("doctor", check=False)
    assert (result.returncode, result.stderr) == (1, "")
    assert faults(result.stdout) == ["Database", "Job messages", "Search engine"]
    assert "sesame" not in result.stdout


@pytest.mark.embedded_only
def test_a_damaged_database_file_is_named(installation):
    installation.home.mkdir()
    (installation.home / "taraza.sqlite3").write_bytes(b"not a database" * 100)
    result = installation.run("doctor", check=False)
    assert (result.returncode, "restore a backup" in result.stdout, result.stderr) == (1, True, "")


@pytest.mark.parametrize(
    ("fields", "words", "fault"),
    [
        ({"state": "running", "lease_until": LONG_AGO}, "has lost its worker", True),
        ({"state": "running", "lease_until": LATER, "advanced_at": LONG_AGO}, "no progress", True),
        ({"state": "queued", "lease_until": LONG_AGO}, "should have started", True),
        ({"state": "failed", "lease_until": LATER, "finished_at": LONG_AGO}, "failed in the last", False),
    ],
)
def test_a_job_in_trouble_is_named(unseen, fields, words, fault):
    Job.objects.create(kind="index", **fields)
    assert [(words in finding.what, finding.fault) for finding in checkup.job_progress()] == [(True, fault)]


def test_a_job_that_waits_behind_one_that_advances_is_no_trouble(unseen):
    Job.objects.create(kind="import", state="running", lease_until=LATER, advanced_at=timezone.now())
    Job.objects.create(kind="index", lease_until=LONG_AGO)
    assert list(checkup.job_progress()) == []


@pytest.mark.parametrize(("free", "faulty"), [(100 << 20, [True]), (5 << 30, [False]), (50 << 30, [])])
def test_a_disk_that_runs_low_is_a_warning_and_then_a_fault(free, faulty):
    assert [finding.fault for finding in health.room("here", free, 100 << 30)] == faulty


def test_the_status_page_shows_a_fault_with_its_cure(people, monkeypatch, settings):
    monkeypatch.setattr(health, "FULL_BYTES", shutil.disk_usage(settings.TARAZA_HOME).total + 1)
    page = Browser(people.engineer).open("/status/")
    assert f"Fault The disk of {settings.TARAZA_HOME} has" in page.text
    assert "Free some space" in page.text


def test_a_check_that_breaks_is_a_fault_and_the_others_still_run(store, monkeypatch):
    monkeypatch.setattr(checkup, "CHECKS", [checkup.CHECKS[0], health.Check("Odd", lambda: 1 / 0)])
    _database, odd, *others = health.examine()
    assert (odd.faulty, "ZeroDivisionError" in odd.findings[0].what, bool(others)) == (True, True, True)
