"""The checks of the database, the broker, the processes, their jobs and the disk."""

import shutil
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from kombu.exceptions import OperationalError as BrokerError

from core import lanes, outages, presence
from core.health import Check, Finding, room
from core.models import Job
from core.triggers import migrations_pending

LATE = timedelta(minutes=1)  # past a job's lease
STUCK = timedelta(minutes=30)  # without progress
RECENT = timedelta(days=1)


def database() -> Iterator[Finding]:
    try:
        if migrations_pending():
            yield Finding(
                _("This store is new or was made by an earlier version."), _("Run `taraza migrate`.")
            )
    except Error as error:
        if settings.DATABASE_URL:
            cure = _("Start PostgreSQL, or correct DATABASE_URL. If it does not start, look at its disk.")
        else:
            cure = _(
                "Check the space and the rights in TARAZA_HOME. If the file is damaged, restore a backup."
            )
        yield Finding(_("The database does not answer: %(error)s") % {"error": outages.reason(error)}, cure)


def broker() -> Iterator[Finding]:
    with import_string(settings.CELERY_APP).connection_for_write() as link:
        try:
            link.ensure_connection(max_retries=0)
        except (BrokerError, *link.channel_errors) as error:
            what = _("Redis does not answer, so jobs start some seconds late: %(error)s") % {"error": error}
            yield Finding(what, _("Start Redis, or correct REDIS_URL."))


def workers() -> Iterator[Finding]:
    if presence.WORKER not in presence.names():
        needed = bool(presence.webs()) or Job.objects.filter(state__in=Job.PENDING).exists()
        what = _("No worker is running, so no job starts.")
        yield Finding(what, _("Start `taraza worker`, or `taraza serve` without --no-worker."), fault=needed)


def secret_key() -> Iterator[Finding]:
    if presence.webs() - {presence.web()}:
        yield Finding(
            _("A web server of this store has a different secret key, which would log people out."),
            _("Stop the web servers, give every process the same TARAZA_SECRET_KEY, and start them again."),
        )


def job_progress() -> Iterator[Finding]:
    now = timezone.now()
    running = list(Job.objects.filter(state=Job.State.RUNNING).order_by("pk"))
    for job in running:
        about = {"number": job.pk, "kind": job.get_kind_display(), "minutes": STUCK // timedelta(minutes=1)}
        if job.lease_until < now - LATE:
            what = _("Job %(number)d (%(kind)s) has lost its worker.") % about
            yield Finding(what, _("Start a worker, or restart it. The job will start again."), page="jobs")
        elif job.advanced_at and job.advanced_at < now - STUCK:
            what = _("Job %(number)d (%(kind)s) has made no progress for over %(minutes)d minutes.") % about
            yield Finding(what, _("Restart its worker. The job will start again."), page="jobs")
    busy = {lanes.of(job.kind) for job in running}
    late = Job.objects.filter(state=Job.State.QUEUED, lease_until__lt=now - LATE)
    if count := sum(lanes.of(kind) not in busy for kind in late.values_list("kind", flat=True)):
        what = _("Jobs that should have started by now: %(count)d.") % {"count": count}
        yield Finding(what, _("Start a worker, or restart it."), page="jobs")
    if count := Job.objects.filter(state=Job.State.FAILED, finished_at__gt=now - RECENT).count():
        what = _("Jobs that failed in the last 24 hours: %(count)d.") % {"count": count}
        yield Finding(
            what, _("Read their errors on the Jobs page, and retry them."), fault=False, page="jobs"
        )


def disks() -> Iterator[Finding]:
    """Uploads and imports pass through the folder for temporary files."""
    folders = {folder.stat().st_dev: folder for folder in (Path(tempfile.gettempdir()), settings.TARAZA_HOME)}
    for folder in folders.values():
        usage = shutil.disk_usage(folder)
        yield from room(folder, usage.free, usage.total)


CHECKS = [
    Check(gettext_lazy("Database"), database),
    Check(gettext_lazy("Disk space"), disks, reads_records=False),
    Check(gettext_lazy("Job messages"), broker, reads_records=False),
    Check(gettext_lazy("Workers"), workers),
    Check(gettext_lazy("Jobs"), job_progress),
    Check(gettext_lazy("Secret key"), secret_key),
]
