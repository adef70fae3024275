"""The worker process: Celery runs jobs in threads, and one more thread tidies up."""

import logging
import os
import signal
import sys
import threading
import time
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string

from core import jobs
from core.models import Receipt

THREADS = 4
SWEEP_SECONDS = 3
RECEIPT_LIFE = timedelta(weeks=1)
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def work(parent: int | None = None) -> int:
    """Run jobs until a signal comes or the process `parent` is gone, and return the exit status."""
    autodiscover_modules("jobs")  # Now, so that the first job does not wait for imports.
    controller = import_string(settings.CELERY_APP).WorkController(
        pool_cls="threads",
        concurrency=THREADS,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    for number in STOP_SIGNALS:
        signal.signal(number, _stop)
    threading.Thread(target=_keep_tidy, daemon=True).start()
    if parent:
        threading.Thread(target=_follow, args=[parent], daemon=True).start()
    controller.start()
    return controller.exitcode or 0


def _stop(*_: object) -> None:
    """Celery answers SystemExit by letting the running jobs finish. A second signal does not wait."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    sys.exit(0)


def _keep_tidy() -> None:
    while True:
        try:
            close_old_connections()
            jobs.sweep()
            Receipt.objects.filter(created_at__lt=timezone.now() - RECEIPT_LIFE).delete()
        except Exception as error:  # An outage must not end the only thread that recovers from it.
            log.warning("Lost jobs were not looked for: %s", error)
        time.sleep(SWEEP_SECONDS)


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)
