"""Every test commits for real, to a store that a real Celery worker shares. The store is reset after each."""

import os
import subprocess
from pathlib import Path

import pytest
from django.conf import settings
from django.core.management import call_command

from search.neural import loading
from tests import cli
from tests import store as stores
from tests.team import Team, small_corpus


def pytest_configure(config):
    config.addinivalue_line("markers", "server_only: deselected on the embedded mode")
    config.addinivalue_line("markers", "embedded_only: deselected on the server mode")


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not _belongs_to_this_mode(item)])
    items[:] = filter(_belongs_to_this_mode, items)


def _belongs_to_this_mode(item):
    """A test that uses no store would only repeat itself on the servers."""
    if not settings.DATABASE_URL:
        return not item.get_closest_marker("server_only")
    has_store = {"_migrated", "installation"} & set(item.fixturenames)
    return item.get_closest_marker("server_only") or (
        has_store and not item.get_closest_marker("embedded_only")
    )


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") == "true" and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, and with CI=true that fails the run.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def _migrated(django_db_blocker):
    django_db_blocker.unblock()
    call_command("migrate", verbosity=0)
    stores.remember_empty()


@pytest.fixture(scope="session")
def _worker(_migrated):
    with cli.Service("worker", "--parent", os.getpid()) as worker:
        yield worker


@pytest.fixture(scope="session")
def site(_worker):
    """The base URL, with no closing slash, of a real server on the suite's store. Use it with `store`."""
    with cli.running([*cli.TARAZA, "serve", "--no-worker", "--port", "0"], stdout=subprocess.PIPE) as server:
        yield cli.site_url(server)


@pytest.fixture
def installation(tmp_path):
    """A store of its own, for running `taraza …` as a process."""
    with cli.Installation(tmp_path) as fresh:
        yield fresh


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


@pytest.fixture
def neural(settings):
    """The real models, in this process only: run the jobs that need them inline."""
    settings.TARAZA_NEURAL = True
    if not loading.available():
        pytest.skip("The neural extra is not installed; `make neural` adds it")


@pytest.fixture
def people(store):
    """The fixed cast, in a store with no corpus."""
    return Team.hire()


@pytest.fixture
def team(people):
    """The fixed cast and a small corpus."""
    small_corpus()
    return people
