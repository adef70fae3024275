"""Looking at, and tampering with, the store as a whole."""

from contextlib import contextmanager

import pytest
from django.apps import apps
from django.db import connection

from core import triggers
from core.errors import Refused
from core.models import AuditEvent


def everything():
    """Every row of the product's tables but the jobs, which a worker may be updating, and kept figures."""
    models = [*apps.get_app_config("annotation").get_models(), *apps.get_app_config("core").get_models()]
    return {
        model.__name__: list(model.objects.order_by("pk").values())
        for model in models
        if model.__name__ not in ("Job", "Derived")
    }


@contextmanager
def refused(match, error=Refused):
    """The block must be refused, and must change nothing."""
    before = everything()
    with pytest.raises(error, match=match) as caught:
        yield caught
    assert everything() == before


def actions(query):
    events = AuditEvent.objects.filter(subject=query.subject).order_by("position")
    return list(events.values_list("action", flat=True))


def codes(query):
    return list(query.candidates.values_list("code", flat=True))


def content(release, name):
    return bytes(release.files.get(name=name).content)


def execute(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def tamper(statement):
    """What someone who owns the database can still do."""
    triggers.remove()
    try:
        execute(statement)
    finally:
        triggers.install()
