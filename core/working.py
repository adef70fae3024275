"""The worker process: Celery hands the jobs that messages name to `lanes`, and a thread finds the rest."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import close_old_connections, connection
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string

from core import jobs, lanes, presence
from core.models import Receipt

SWEEP_SECONDS = 3
RECEIPT_LIFE = timedelta(weeks=1)
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def work(parent: int | None = None, heartbeat: Path | None = None) -> int:
    """Run jobs until a signal comes or the process `parent` is gone, and return the exit status.

    The file `heartbeat` is touched after each sweep that reached the database.
    """
    autodiscover_modules("jobs")  # Now, so that the first job does not wait for imports.
    controller = import_string(settings.CELERY_APP).WorkController(
        pool_cls="threads",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    for number in STOP_SIGNALS:
        signal.signal(number, _stop)
    presence.announce(presence.WORKER)
    threading.Thread(target=_keep_tidy, args=[heartbeat], daemon=True).start()
    threading.Thread(target=_warm_up).start()
    if parent:
        threading.Thread(target=_follow, args=[parent], daemon=True).start()
    controller.start()
    return controller.exitcode or 0


def _stop(*_: object) -> None:
    """The running jobs finish first. A second signal does not wait."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    lanes.close()
    sys.exit(0)


def _warm_up() -> None:
    with closing(connection):
        for warm_up in jobs.warm_ups:
            try:
                warm_up()
            except Exception as error:  # The job that needs it will try again, and report it.
                log.warning("The worker did not warm up: %s", error)


def _keep_tidy(heartbeat: Path | None) -> None:
    trust_leases_from = 0.0
    while True:
        try:
            close_old_connections()
            if time.monotonic() >= trust_leases_from:
                jobs.sweep()
            for job_id, kind in jobs.overdue():
                lanes.offer(job_id, kind)
            Receipt.objects.filter(created_at__lt=timezone.now() - RECEIPT_LIFE).delete()
            if heartbeat:
                heartbeat.touch()
        except Exception as error:  # An outage must not end the only thread that recovers from it.
            log.warning("Lost jobs were not looked for: %s", error)
            # No worker could renew a lease meanwhile, and those that live need time to do so.
            trust_leases_from = time.monotonic() + jobs.LEASE.total_seconds() / 2
        time.sleep(SWEEP_SECONDS)


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
