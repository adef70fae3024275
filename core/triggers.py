"""Rules that the database itself enforces, written once for SQLite and PostgreSQL.

Each app lists its rules as `GUARDS` in its `guards` module. They are installed after every `migrate` and
not by migrations, because SQLite drops a table's triggers whenever a migration rebuilds it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model, UniqueConstraint
from django.utils.module_loading import module_has_submodule

PREFIX = "taraza_guard_"


@dataclass(frozen=True)
class Guard:
    """Refuses `event` on a model's table for rows that meet `when`, an SQL condition on OLD and NEW."""

    model: type[Model]
    event: Literal["INSERT", "UPDATE", "DELETE", "TRUNCATE"]
    message: str
    when: str = "TRUE"
    only_on: Literal["", "sqlite", "postgresql"] = ""


def undeletable(model: type[Model], message: str) -> list[Guard]:
    """Row triggers miss PostgreSQL's TRUNCATE and SQLite's INSERT OR REPLACE, so those get their own."""
    meta: Any = model._meta
    keys = [[field.name] for field in meta.fields if field.unique]
    keys += [[*c.fields] for c in meta.constraints if isinstance(c, UniqueConstraint) and not c.condition]
    columns = [[meta.get_field(name).column for name in key] for key in keys]
    same_key = " OR ".join(" AND ".join(f'"{c}" = NEW."{c}"' for c in key) for key in columns)
    return [
        Guard(model, "DELETE", message),
        Guard(model, "TRUNCATE", message, only_on="postgresql"),
        Guard(model, "INSERT", message, f"EXISTS (SELECT 1 FROM {meta.db_table} WHERE {same_key})", "sqlite"),
    ]


def immutable(model: type[Model], message: str) -> list[Guard]:
    return [Guard(model, "UPDATE", message), *undeletable(model, message)]


def changed(*columns: str) -> str:
    """The condition that an UPDATE alters any of these columns, none of which may be nullable."""
    return "(" + " OR ".join(f'OLD."{column}" <> NEW."{column}"' for column in columns) + ")"


def install() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        remove()
        for number, guard in enumerate(_declared()):
            for statement in _statements(f"{PREFIX}{number}", guard):
                cursor.execute(statement)


def remove() -> None:
    if connection.vendor == "sqlite":
        listing, drop = "SELECT name FROM sqlite_master WHERE type = 'trigger'", "DROP TRIGGER {}"
    else:
        listing = "SELECT proname FROM pg_proc WHERE pronamespace = current_schema()::regnamespace"
        drop = "DROP FUNCTION {}() CASCADE"
    with connection.cursor() as cursor:
        cursor.execute(listing)
        for (name,) in cursor.fetchall():
            if name.startswith(PREFIX):
                cursor.execute(drop.format(name))


def migrations_pending() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def before_migrate(plan: list[Any], **kwargs: Any) -> None:
    if plan:
        remove()


def after_migrate(**kwargs: Any) -> None:
    if not migrations_pending():
        install()


def _declared() -> Iterator[Guard]:
    for app in apps.get_app_configs():
        if module_has_submodule(app.module, "guards"):
            guards = import_module(f"{app.name}.guards").GUARDS
            yield from (guard for guard in guards if guard.only_on in ("", connection.vendor))


def _statements(name: str, guard: Guard) -> Iterator[str]:
    message = "'" + guard.message.replace("'", "''") + "'"
    trigger = f"CREATE TRIGGER {name} BEFORE {guard.event} ON {guard.model._meta.db_table}"
    if connection.vendor == "postgresql":
        yield (
            f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF {guard.when} THEN "
            f"RAISE integrity_constraint_violation USING MESSAGE = {message}; END IF; "
            f"RETURN {'OLD' if guard.event == 'DELETE' else 'NEW'}; END $$"
        )
        each = "STATEMENT" if guard.event == "TRUNCATE" else "ROW"
        yield f"{trigger} FOR EACH {each} EXECUTE FUNCTION {name}()"
    else:
        yield f"{trigger} WHEN {guard.when} BEGIN SELECT RAISE(ABORT, {message}); END"
