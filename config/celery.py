"""The Celery app. Its one task hands a job to the worker's threads; `core.jobs` holds the rest."""

from celery import Celery
from django.db import close_old_connections

from core import jobs, lanes
from core.models import Job

# Celery's Django fix-up would put the current folder first on sys.path, and reconnect for every task.
app = Celery("taraza", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name=jobs.TASK)
def run_job(job_id: int) -> None:
    close_old_connections()  # As before a request: replace a connection that has broken.
    if kind := Job.objects.filter(pk=job_id).values_list("kind", flat=True).first():
        lanes.offer(job_id, kind)
