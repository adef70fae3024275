"""Reading and filling every table of a store through today's models, apart from the code under test."""

import json
import uuid
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

from django.apps import apps
from django.db import IntegrityError, models, transaction

from annotation import releases, review
from annotation.backup import restoring, saving, schema
from annotation.models import RelevanceSet
from core import jobs
from core.canonical import digest
from core.models import User
from evaluation import comparing, runs
from search import systems
from tests.team import Team, fresh

ODD_TEXT = "\tң\\N\r\n'\"%s\u2028😀 "
SAMPLES = {
    models.BinaryField: bytes(range(256)),
    models.BooleanField: False,
    models.DateTimeField: datetime(2100, 3, 1, 23, 59, 59, 999999, UTC),  # The worker deletes old receipts.
    models.DateField: date(202, 2, 28),
    models.DecimalField: Decimal(1),
    models.DurationField: timedelta(days=1, microseconds=1),
    models.FloatField: 0.1,
    models.GenericIPAddressField: "127.0.0.1",
    models.IntegerField: 1,
    models.JSONField: {"b": [1.0, None, ODD_TEXT], "a": 2**53 + 1},
    models.UUIDField: uuid.UUID(int=1),
}


def unseen(done, total):
    pass


def save(path, progress=unseen, **options):
    saving.save(path, progress, **options)
    return path


def restore(path, progress=unseen, **options):
    return restoring.restore(path, lambda title, unit: progress, **options)


def tables():
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def fill_empty_tables():
    """Give a row to each table that the workflow left empty, so that a new one is tried as well."""
    for _pass in range(2):  # A row may need one in a later table.
        for model in filter(schema.is_kept, tables()):
            if not model._base_manager.exists():
                fields = [f for f in model._meta.concrete_fields if f is not model._meta.auto_field]
                with suppress(IntegrityError), transaction.atomic():
                    model._base_manager.bulk_create([model(**{f.attname: _sample(f) for f in fields})])


def _sample(field):
    if field.is_relation:
        return field.related_model._base_manager.order_by("pk").values_list("pk", flat=True).first()
    matching = (value for kind, value in SAMPLES.items() if isinstance(field, kind))
    return next(matching, ODD_TEXT[: field.max_length])


def everything():
    """A digest of each row, by table and key."""
    return {
        model._meta.label: {
            str(pk): digest(json.dumps(row, sort_keys=True, default=_plain))
            for pk, *row in model._base_manager.values_list("pk", *(f.attname for f in model._meta.fields))
        }
        for model in tables()
    }


def _plain(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)


def assert_restored(before, after):
    """A restore adds its own audit events and jobs, and makes the indexes anew. It changes nothing else."""
    assert before.keys() == after.keys()
    for model in filter(schema.is_kept, tables()):
        label = model._meta.label
        was, now = before[label], after[label]
        if label == "core.AuditChain":
            was, now = was | {"site": None}, now | {"site": None}
        if label in ("core.AuditEvent", "core.Job"):
            assert min(map(int, now.keys() - was.keys())) > max(map(int, was)), "A sequence is behind."
            now = {key: now.get(key) for key in was}
        assert now == was, label


def release_again(slug, added):
    """Correct a query, freeze, run and compare. Returns the new release, with each earlier run rescored."""
    people = {person.username: person for person in User.objects.all()}
    relevance_set = RelevanceSet.objects.get(slug=slug)
    query = fresh(relevance_set.queries.filter(state="approved").first())
    team = Team(people["admin"], query.slot.owner, query.slot.reviewer, None, people["engineer"], None)
    relevant = [candidate.code for candidate in query.candidates.all() if candidate.first == "relevant"]
    with jobs.inline():
        review.reopen(team.owner, query, query.revision, "Нашёлся ещё один акт.")
        team.sign(team.agree(team.submit(query, [*relevant, added])))
        release = releases.freeze(team.admin, relevance_set, releases.next_number(relevance_set))
        runs.start(team.engineer, release, systems.current())
    assert not runs.pending(release).exists()
    assert release.runs.filter(origin__release__number=1, origin__is_baseline=True, complete=True).exists()
    assert comparing.compare(list(release.runs.all()))
    return release
