"""Every test commits for real, to a store that a real Celery worker shares. The store is reset after each."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import call_command

from tests import store as stores


@pytest.fixture(scope="session")
def _migrated(django_db_blocker):
    django_db_blocker.unblock()
    call_command("migrate", verbosity=0)
    stores.remember_empty()


@pytest.fixture(scope="session")
def _worker(_migrated):
    command = "-m celery -A config.celery --quiet worker --pool threads --concurrency 4"
    with subprocess.Popen([sys.executable, *command.split()]) as worker:
        yield
        worker.terminate()


@pytest.fixture
def store(_worker):
    """An empty, migrated store. Use this in place of pytest-django's `db`."""
    yield
    stores.reset()


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("TARAZA_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TARAZA_TEST_DATA does not name the folder of real acts")
    return Path(folder).resolve()
