"""The Celery app. Its one task runs a job by id; `core.jobs` holds the rest."""

from celery import Celery
from django.db import close_old_connections

from core import jobs

# Celery's Django fix-up would put the current folder first on sys.path, and reconnect for every task.
app = Celery("taraza", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name=jobs.TASK)
def run_job(job_id: int) -> None:
    close_old_connections()  # As before a request: replace a connection that is too old or has broken.
    jobs.run(job_id)
