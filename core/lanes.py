"""A worker's threads. Each family of jobs has its own, so that a long job never holds up a short one."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import close_old_connections

from core import jobs
from core.models import Job

# Imports and builds of one index take turns anyway, so a second thread would only wait for the first.
THREADS = {"pool": 4, "corpus": 1, "vectors": 1, "mail": 1, "other": 2}
_LANES: dict[str, str] = {
    Job.Kind.POOL: "pool",
    Job.Kind.MEANING: "pool",
    Job.Kind.IMPORT: "corpus",
    Job.Kind.INDEX: "corpus",
    Job.Kind.EMBED: "vectors",
    Job.Kind.MAIL: "mail",
    Job.Kind.RESET: "mail",
}

log = logging.getLogger(__name__)
_threads = {lane: ThreadPoolExecutor(size, lane) for lane, size in THREADS.items()}
_waiting: set[int] = set()
_lock = threading.Lock()
_closed = threading.Event()


def of(kind: str) -> str:
    return _LANES.get(kind, "other")


def offer(job_id: int, kind: str) -> None:
    """Run a job when its lane has a free thread, unless another worker has claimed it by then."""
    with _lock:
        if job_id not in _waiting and not _closed.is_set():
            _waiting.add(job_id)
            _threads[of(kind)].submit(_run, job_id)


def close() -> None:
    """Start no more jobs. The process ends once the running ones have."""
    with _lock:
        _closed.set()
    for threads in _threads.values():
        threads.shutdown(wait=False, cancel_futures=True)


def _run(job_id: int) -> None:
    _waiting.discard(job_id)
    try:
        close_old_connections()  # As before a request: replace a connection that has broken.
        jobs.run(job_id)
    except Exception:  # Its row is as it was, so a sweep will find it.
        log.exception("Job %s could not be started", job_id)
