"""Waiting for the suite's store to be idle, and emptying it."""

import shutil
import sqlite3
import time

import requests
from django.conf import settings
from django.db import connection, transaction

from core.models import Job, Language

_empty = sqlite3.connect(":memory:")


def settle(timeout=120):
    """Wait until the worker has finished every job."""
    deadline = time.monotonic() + timeout
    while pending := list(Job.objects.filter(state__in=["queued", "running"])):
        assert time.monotonic() < deadline, f"Jobs did not finish: {pending}"
        time.sleep(0.01)


def remember_empty():
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        connection.connection.backup(_empty)


def reset():
    Job.objects.filter(state="queued").update(state="failed")
    settle()
    if connection.vendor == "sqlite":
        _empty.backup(connection.connection)
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL session_replication_role = replica")  # Suspends the guards.
            tables = set(connection.introspection.django_table_names(only_existing=True))
            tables.add(settings.CACHES["default"]["LOCATION"])
            kept = {"django_content_type", "auth_permission", "core_language"}
            cursor.execute("; ".join(f"DELETE FROM {table}" for table in tables - kept))
            for table in connection.introspection.table_names():
                if table.startswith("vectors_"):
                    cursor.execute(f"DROP TABLE IF EXISTS {table} CASCADE")
            Language.objects.exclude(code__in=["ru", "ky"]).delete()
    drop_indexes()


def drop_indexes():
    shutil.rmtree(settings.TARAZA_HOME / "index", ignore_errors=True)
    if settings.OPENSEARCH_URL:
        requests.delete(f"{settings.OPENSEARCH_URL}/taraza-*", timeout=30).raise_for_status()
