"""Releases of the small corpus, and a client for the API."""

from django.db import transaction
from django.test import Client

from annotation import releases
from core import jobs, tokens
from core.models import Job

URL = "/api/v1/sets/laws/releases/1/"


def approved(team, relevant=None, **fields):
    """The set `laws`, ready to freeze. `relevant` replaces the Russian query's answer."""
    laws = team.new_set(**fields)
    for slot in laws.slots.all():
        team.approve(slot, relevant=relevant if slot.language_id == "ru" else None)
    return laws


def freeze_and_hold(team, relevance_set):
    """Freeze, with the baseline's job kept from every worker: it is failed, and `run_baseline` retries it."""
    with jobs.inline(), transaction.atomic():  # Inline sends no message, which could arrive after the retry.
        release = releases.freeze(team.admin, relevance_set, releases.next_number(relevance_set))
        Job.objects.filter(pk=release.baseline_job_id).update(state="failed", error="Held back.")
    return release


def run_baseline(release):
    with jobs.inline():
        jobs.retry(None, release.baseline_job)
    return Job.objects.get(pk=release.baseline_job_id)


def client_of(person, can_write=False):
    return Client(headers={"Authorization": f"Bearer {tokens.create(None, person, can_write=can_write)}"})
