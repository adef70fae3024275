"""The Celery app. Its one task runs a job by id; `core.jobs` holds the rest."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("taraza")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="taraza.run_job")
def run_job(job_id: int) -> None:
    from core import jobs

    jobs.run(job_id)
