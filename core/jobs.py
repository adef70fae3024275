"""Background work. A job's row is the truth; a Celery message only wakes a worker to claim it.

A job may run again after a crash, so every handler must be idempotent.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar, copy_context
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules, import_string
from django.utils.translation import gettext as _

from core import audit, logs, outages
from core.errors import Conflict, Refused
from core.models import Job, User

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3  # if the last lost its worker
MAX_INTERRUPTED = 10  # if the last met an outage; the job itself may be what brings the database down
RECONNECT_SECONDS = 0.5
TASK = "taraza.run_job"

type Progress = Callable[[int, int], None]
type Handler = Callable[..., None]

log = logging.getLogger(__name__)
warm_ups: list[Callable[[], None]] = []  # what a worker does as it starts, so that its first jobs are quick
_handlers: dict[str, Handler] = {}
_inline: ContextVar[Progress | None] = ContextVar("inline", default=None)
_sender = ThreadPoolExecutor(1, "sender")


class Superseded(Exception):
    """The job is no longer this attempt's."""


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
    """The message leaves from another thread, so that a broker that hangs holds up no request."""
    if _inline.get():
        run(job_id)
    else:
        with logs.about(queued_job_id=job_id):
            log.info("Queued a job")
            _sender.submit(copy_context().run, _send, job_id)


def _send(job_id: int) -> None:
    try:
        import_string(settings.CELERY_APP).send_task(TASK, [job_id])
    except Exception as error:
        log.warning("A job waits for the next sweep, because the broker did not answer: %s", error)
        with closing(connection):
            Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(lease_until=timezone.now())


def run(job_id: int) -> None:
    now = timezone.now()
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=now + LEASE, advanced_at=now
    )
    if not claimed:
        return
    job = Job.objects.get(pk=job_id)
    mine = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempts=job.attempts)

    def progress(done: int, total: int) -> None:
        still_mine = mine.update(done=done, total=total, advanced_at=timezone.now())
        if watcher := _inline.get():  # A command needs the result, whoever else makes it too.
            watcher(done, total)
        elif not still_mine:
            raise Superseded

    autodiscover_modules("jobs")
    with logs.about(job_id=job_id, job_kind=job.kind, attempt=job.attempts), _lease_renewed(mine):
        log.info("Started a job")
        try:
            _finish(mine, *_attempt(job, progress))
        except Superseded:
            log.warning("A job was given up for lost while it ran here, so this attempt stops")


def _attempt(job: Job, progress: Progress) -> tuple[Job.State, str]:
    """The job's next state, and its error."""
    try:
        _handlers[job.kind](progress, **job.arguments)
    except Superseded:
        raise
    except Refused as refusal:
        if not _inline.get():  # A command says so itself.
            log.warning("A job was refused; the Jobs page gives the reason")
        return Job.State.FAILED, str(refusal)
    except Exception as fault:
        log.exception("A job failed")
        if outages.is_outage(fault) and job.attempts < MAX_INTERRUPTED and not _inline.get():
            return Job.State.QUEUED, ""
        return Job.State.FAILED, f"{type(fault).__name__}: {fault}"
    log.info("Finished a job")
    return Job.State.DONE, ""


def _finish(mine: QuerySet[Job], state: Job.State, error: str) -> None:
    """A worker holds the outcome until the database takes it, so any outage costs one attempt at most."""
    # An error may quote a remote reply, and no database stores NUL or a lone surrogate.
    error = error.replace("\0", "?").encode(errors="replace").decode()
    while True:
        now = timezone.now()
        moment = {"lease_until": now} if state == Job.State.QUEUED else {"finished_at": now}
        try:
            mine.update(state=state, error=error, **moment)
            return
        except Error as fault:
            if _inline.get() or not outages.is_outage(fault):
                raise
            connection.close()
            time.sleep(RECONNECT_SECONDS)


def sweep() -> None:
    """Queue again the jobs whose worker was lost."""
    now = timezone.now()
    lost = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=now)
    lost.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED, error="It was cut short again and again.", finished_at=now
    )
    if count := lost.update(state=Job.State.QUEUED):
        log.warning("Jobs that start again because their worker was lost: %d", count)


def overdue() -> list[tuple[int, str]]:
    """The ids and kinds of the jobs whose message was lost, or went to a worker that is busy."""
    late = Job.objects.filter(state=Job.State.QUEUED, lease_until__lt=timezone.now())
    return list(late.order_by("pk").values_list("pk", "kind"))


@contextmanager
def _lease_renewed(job: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                job.update(lease_until=timezone.now() + LEASE)
            except Error as error:
                log.warning("A job's lease was not renewed: %s", error)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
