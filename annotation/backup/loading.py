"""Putting a backup's rows into tables of the same shape, around the models and their defaults."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, connection, connections
from django.db.models import BooleanField, CharField, Field, IntegerField, JSONField, TextField

from annotation.backup import schema
from core import bulk
from core.errors import Refused
from core.jobs import Progress

AS_WRITTEN = (BooleanField, CharField, IntegerField, JSONField, TextField)
REPORT_EVERY = 1000  # rows


def load(tables: Mapping[str, schema.Table], entries: Iterator[Any], total: int, progress: Progress) -> None:
    """Replace all that the tables hold. Call it in a transaction, with the guards removed."""
    done = 0

    def rows(fields: Sequence[Field], count: int) -> Iterator[list[Any]]:
        nonlocal done
        database = connections[DEFAULT_DB_ALIAS]  # Looked up once, and not for each value.
        converted = [(place, field) for place, field in enumerate(fields) if not _as_written(field)]
        for row in islice(entries, count):
            for place, field in converted:
                row[place] = field.get_db_prep_save(field.to_python(row[place]), database)
            yield row
            done += 1
            if done % REPORT_EVERY == 0:
                progress(done, total)

    with connection.cursor() as cursor:
        for name in tables:
            cursor.execute(f'DELETE FROM "{name}"')
        for heading in entries:
            name = heading["table"]
            by_column = {field.column: field for field in schema.columns(tables[name])}
            fields = [by_column[column] for column in heading["columns"]]
            try:
                bulk.insert(tables[name], heading["columns"], rows(fields, heading["rows"]))
            except DataError as error:
                raise Refused(f"This database cannot hold a row of {name}: {error}") from error
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
        if connection.vendor == "postgresql":  # Or the index would be built by plans for empty tables.
            cursor.execute("ANALYZE " + ", ".join(f'"{name}"' for name in tables))
    progress(done, total)


def _as_written(field: Any) -> bool:
    return _as_written(field.target_field) if field.is_relation else isinstance(field, AS_WRITTEN)
