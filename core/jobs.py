"""Background work. A job's row is the truth; a Celery message only wakes a worker to claim it.

A job may run again after a crash, so every handler must be idempotent.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string
from django.utils.translation import gettext as _

from core import audit
from core.errors import Conflict, Refused
from core.models import Job, User

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3
TASK = "taraza.run_job"

Progress = Callable[[int, int], None]
Handler = Callable[..., None]

log = logging.getLogger(__name__)
_handlers: dict[str, Handler] = {}
_inline: ContextVar[Progress | None] = ContextVar("inline", default=None)


def handler(kind: Job.Kind) -> Callable[[Handler], Handler]:
    """Register `function(progress, **arguments)`, where `progress(done, total)` reports how far it is."""

    def register(function: Handler) -> Handler:
        _handlers[kind] = function
        return function

    return register


def enqueue(kind: Job.Kind, actor: User | None, **arguments: object) -> Job:
    """Write a job in the caller's transaction; it starts once that commits."""
    job = Job.objects.create(kind=kind, actor=actor, arguments=arguments, lease_until=timezone.now() + LEASE)
    transaction.on_commit(partial(wake, job.pk))
    return job


@transaction.atomic
def retry(actor: User | None, job: Job) -> None:
    """Queue a failed job again. The caller has checked that this person may."""
    requeued = Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(
        state=Job.State.QUEUED, error="", attempts=0, finished_at=None, lease_until=timezone.now() + LEASE
    )
    if not requeued:
        raise Conflict(_("Only a failed job can be retried."))
    audit.record(audit.SITE, actor, "job.retried", f"job:{job.pk}", before={"error": job.error})
    transaction.on_commit(partial(wake, job.pk))


@contextmanager
def inline(progress: Progress = lambda done, total: None) -> Iterator[None]:
    """Within this block jobs run in the calling thread, as soon as their transaction commits."""
    token = _inline.set(progress)
    try:
        yield
    finally:
        _inline.reset(token)


def wake(job_id: int) -> None:
    if _inline.get():
        run(job_id)
        return
    try:
        import_string(settings.CELERY_APP).send_task(TASK, [job_id])
    except Exception as error:  # The change has committed, and the sweeper will send the message again.
        log.warning("Job %s waits, because the broker did not answer: %s", job_id, error)


def run(job_id: int) -> None:
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=timezone.now() + LEASE
    )
    if not claimed:
        return
    job = Job.objects.get(pk=job_id)
    mine = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempts=job.attempts)

    def progress(done: int, total: int) -> None:
        mine.update(done=done, total=total)
        if watcher := _inline.get():
            watcher(done, total)

    autodiscover_modules("jobs")
    state, error = Job.State.DONE, ""
    try:
        with _lease_renewed(mine):
            _handlers[job.kind](progress, **job.arguments)
    except Refused as refusal:
        state, error = Job.State.FAILED, str(refusal)
    except Exception as fault:
        log.exception("Job %s failed", job)
        state, error = Job.State.FAILED, f"{type(fault).__name__}: {fault}"
    # An error may quote a remote reply, and no database stores NUL or a lone surrogate.
    error = error.replace("\0", "?").encode(errors="replace").decode()
    mine.update(state=state, error=error, finished_at=timezone.now())


def sweep() -> None:
    """Restart jobs whose message or worker was lost."""
    now = timezone.now()
    overdue = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], lease_until__lt=now)
    overdue.filter(state=Job.State.RUNNING, attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error=f"Its worker was lost {MAX_ATTEMPTS} times.", finished_at=now
    )
    for job_id in list(overdue.values_list("pk", flat=True)):
        if overdue.filter(pk=job_id).update(state=Job.State.QUEUED, lease_until=now + LEASE):
            wake(job_id)


@contextmanager
def _lease_renewed(job: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                job.update(lease_until=timezone.now() + LEASE)
            except DatabaseError as error:
                log.warning("A job's lease was not renewed: %s", error)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
