"""Writing a backup from one snapshot of the records, which holds up no writer."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.db import connection, transaction
from django.db.models import BinaryField, JSONField, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.backup import archive, schema
from core.errors import Refused
from core.jobs import Progress

PAGE = 1000  # rows read at a time
PAGE_OF_FILES = 20  # where a row may hold megabytes


@dataclass(frozen=True)
class Saved:
    rows: int
    sha256: str


def save(path: Path, progress: Progress, *, overwrite: bool = False) -> Saved:
    """The store need not be migrated, so a backup can still be made after a new version is installed."""
    with _snapshot():
        if not (steps := schema.applied()):
            raise Refused("There is no store to back up. Check TARAZA_HOME and DATABASE_URL.")
        schema.require_known(steps, "This store")
        kept = {name: table for name, table in schema.tables(steps).items() if schema.is_kept(table)}
        sizes = {name: table._base_manager.count() for name, table in kept.items()}
        header = {
            "made_at": timezone.now().isoformat(timespec="seconds"),
            "migrations": sorted(steps),
            "rows": (total := sum(sizes.values())),
        }
        checksum = archive.write(path, header, _entries(kept, sizes, progress), overwrite=overwrite)
    return Saved(total, checksum)


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the one turn to write.
            try:
                yield
            finally:
                connection.connection.rollback()


def _entries(
    tables: Mapping[str, schema.Table], sizes: Mapping[str, int], progress: Progress
) -> Iterator[object]:
    """Each table's heading, then its rows."""
    done, total = 0, sum(sizes.values())
    for name, table in tables.items():
        fields = schema.columns(table)
        yield {"table": name, "columns": [field.column for field in fields], "rows": sizes[name]}
        # JSON goes as text, which keeps its null apart from SQL's.
        values = [Cast(f.attname, TextField()) if isinstance(f, JSONField) else f.attname for f in fields]
        size = PAGE_OF_FILES if any(isinstance(field, BinaryField) for field in fields) else PAGE
        for row in table._base_manager.order_by("pk").values_list(*values).iterator(size):
            yield row
            done += 1
            if done % PAGE == 0:
                progress(done, total)
        progress(done, total)
