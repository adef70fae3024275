"""A store's tables as some set of migrations leaves them, which need not be today's models."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import CASCADE, Field, Model

from core.errors import Refused

type Step = tuple[str, str]  # a migration's app and name
type Table = type[Model]

# Derived or transient. A table whose rows are deleted with those of one of these is left out with it.
LEFT_OUT = {"core.Derived", "sessions.Session", "search.ActName", "search.LexicalIndex", "search.VectorIndex"}


def applied() -> set[Step]:
    return set(MigrationRecorder(connection).applied_migrations())


def known() -> set[Step]:
    return set(MigrationLoader(None).graph.nodes)


def require_known(steps: Iterable[Step], subject: object) -> None:
    if unknown := sorted(set(steps) - known()):
        raise Refused(
            f"{subject} is from a newer version of Taraza. Install that version or a later one.",
            f"This one lacks the migrations {', '.join(map('.'.join, unknown))}.",
        )


def tables(steps: Collection[Step]) -> dict[str, Table]:
    models = MigrationLoader(None).project_state(sorted(steps)).apps.get_models(include_auto_created=True)
    stored = [model for model in models if model._meta.managed and not model._meta.proxy]
    return dict(sorted((model._meta.db_table, model) for model in stored))


def is_kept(table: Table) -> bool:
    relations: list[Any] = [field.remote_field for field in columns(table) if field.remote_field]
    owners = [each.model for each in relations if each.on_delete is CASCADE and each.model is not table]
    return table._meta.label not in LEFT_OUT and all(map(is_kept, owners))


def columns(table: Table) -> list[Field]:
    meta: Any = table._meta
    return [field for field in meta.local_concrete_fields if not field.generated]


def migrate_to(steps: Collection[Step]) -> None:
    """Apply those of these migrations that the store lacks, inside the caller's transaction."""

    def report(action: str, *details: object) -> None:
        # PostgreSQL alters no table while checks of the last migration's rows are waiting for the commit.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, report)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if plan := [(each, backwards) for each, backwards in pending if (each.app_label, each.name) in steps]:
        executor.migrate([], plan)
