"""Preparing a store for the demo, without ever touching one that holds real work."""

import json

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection, transaction

from annotation.models import RelevanceSet
from annotation.sample import ACTS, story
from core import accounts, audit, jobs
from core.errors import Refused
from core.models import AuditEvent, Language, User
from search import corpus
from search.models import Document

STARTED, LOADED = "demo.started", "demo.loaded"
ROLES = {
    "annotator": "is_annotator",
    "reviewer": "is_annotator",
    "admin": "is_admin",
    "engineer": "is_engineer",
}


def prepare(password: str, progress: jobs.Progress) -> None:
    """Whatever an interrupted start left undone, the next one does."""
    if _holds_other_data():
        place = "The database at DATABASE_URL" if settings.DATABASE_URL else settings.TARAZA_HOME
        raise Refused(
            f"{place} holds data that is not the demo's, so nothing was changed. "
            "Unset TARAZA_HOME to give the demo a folder of its own, or run `taraza serve`."
        )
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        _mark(STARTED)
    with jobs.inline():
        indexing = corpus.import_files(None, [ACTS]).job
        if indexing and indexing.failed:
            raise Refused("The sample acts could not be indexed.", indexing.error)
        # One transaction for all that cannot be repeated. Nobody else uses the store yet, so it may be long.
        with transaction.atomic():
            if _mark(LOADED):
                story.play({name: _hire(name) for name in ROLES}, progress)
            _set_password(password)


def _holds_other_data() -> bool:
    """Runs before any migration, so it reads only tables that are there.

    People and sets made while trying the demo are its own. Real acts are not: work on them may be real.
    """
    tables = set(connection.introspection.table_names())
    events = AuditEvent.objects.exclude(action="system.installed")  # Any search installs the first system.
    if AuditEvent._meta.db_table in tables and events.filter(action=STARTED).exists():
        sample = {json.loads(line)["document_code"] for line in ACTS.read_bytes().splitlines()}
        return Document.objects.exclude(code__in=sample).exists()
    records = [events, User.objects.all(), Document.objects.all(), RelevanceSet.objects.all()]
    cache = settings.CACHES["default"]["LOCATION"]
    strange = tables - {"django_migrations", cache, *connection.introspection.django_table_names()}
    return bool(strange) or any(rows.model._meta.db_table in tables and rows.exists() for rows in records)


def _mark(action: str) -> bool:
    """Record a stage of the loading, unless it is on record already."""
    audit.lock(audit.SITE)
    if AuditEvent.objects.filter(subject="demo", action=action).exists():
        return False
    audit.record(audit.SITE, None, action, "demo")
    return True


def _hire(username: str) -> User:
    person = User(username=username, **{ROLES[username]: True})
    person.set_unusable_password()
    return accounts.save_person(None, person, Language.objects.all())


def _set_password(password: str) -> None:
    """Hashing is slow by design, so they share one hash. An unchanged password logs nobody out."""
    people = list(User.objects.filter(username__in=ROLES))
    unchanged = people and people[0].check_password(password)
    hashed = people[0].password if unchanged else make_password(password)
    for person in people:
        person.password = hashed
        accounts.save_person(None, person, person.languages.all())
