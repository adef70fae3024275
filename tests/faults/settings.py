"""The settings of a process that a test will interrupt: it stops where the test's `Trap` says."""

import os
import re
import threading
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.db.backends.signals import connection_created

from core import stalls
from search.engines import opensearch
from tests.settings import *  # noqa: F403

_ARMED = Path(os.environ["TARAZA_TEST_TRAP"], "armed")

if os.environ.get("TARAZA_TEST_HANGS"):  # What waits for a service that hangs is then seen without a clock.
    CELERY_BROKER_TRANSPORT_OPTIONS["socket_timeout"] = 3600  # noqa: F405
    stalls.SILENT_SECONDS, opensearch.SEARCH_SECONDS = 0, 3600


def _stop_after(execute, sql, *arguments):
    result = execute(sql, *arguments)
    with suppress(FileNotFoundError):
        if re.search(_ARMED.read_text(), sql):
            _ARMED.with_name(f"caught-{os.getpid()}-{threading.get_ident()}").touch()
            while _ARMED.exists():
                time.sleep(0.01)
    return result


def _watch(connection, **signal):
    from core import jobs  # Settings are read before the models are.

    connection.execute_wrappers[:] = [_stop_after]
    jobs.LEASE = timedelta(hours=1)  # It ends when a test says so, and so hides no job that was dropped.


connection_created.connect(_watch)
