"""Making an empty store into the one that a backup was taken from."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from annotation import integrity
from annotation.backup import archive, loading, schema
from core import audit, jobs, triggers
from core.commands import Stages
from core.errors import Refused
from core.models import AuditChain, Job
from search.models import Corpus, Embedding
from search.neural import upkeep

# What `migrate` and a first search put into a store. A person's change to them would leave an audit event.
FURNITURE = {
    "auth.Permission",
    "contenttypes.ContentType",
    "core.AuditChain",
    "core.Language",
    "search.System",
    "search.SystemVersion",
}
# How long unfinished jobs wait for the indexes, should this process be killed before it releases them.
JOBS_HELD = timedelta(hours=1)


@dataclass(frozen=True)
class Restored:
    made_at: str
    rows: int
    unfinished_jobs: int
    warnings: list[str]


def restore(path: Path, stages: Stages, *, despite_faults: bool = False) -> Restored:
    header = archive.check(path)
    if header["taraza_backup"] > archive.FORMAT:
        raise Refused(f"{path} is from a newer version of Taraza. Install that version or a later one.")
    steps = {(app, name) for app, name in header["migrations"]}
    schema.require_known(steps, path)

    # SQLite migrates only with its foreign keys off, and cannot turn them off inside a transaction.
    inline = jobs.inline(stages("Indexing", "fragments"))
    with inline, connection.constraint_checks_disabled(), transaction.atomic():
        _prepare(steps)
        _load(path, header, steps, stages("Restoring", "rows"))
        schema.migrate_to(schema.known())
        ContentType.objects.clear_cache()
        call_command("migrate", verbosity=0)  # for what follows migrations, the guards above all
        faults = list(integrity.faults(list(AuditChain.objects.all())))
        if faults and not despite_faults:
            advice = "The store was damaged before this backup. Add --despite-faults to restore it as it is."
            raise Refused(*faults, advice)
        about = {"made_at": header["made_at"], "sha256": header["sha256"], "faults": len(faults)}
        audit.record(audit.SITE, None, "store.restored", "store", after=about)

        held_until = timezone.now() + JOBS_HELD
        pending = Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
        unfinished = pending.update(state=Job.State.QUEUED, lease_until=held_until)
        # It runs on the commit, and a worker takes it over if this process is killed.
        indexing = jobs.enqueue(Job.Kind.INDEX, None) if Corpus.read().documents else None
    try:
        warnings = _finish_indexes(indexing, stages)
    finally:
        pending.filter(lease_until=held_until).update(lease_until=timezone.now())
    return Restored(header["made_at"], header["rows"], unfinished, faults + warnings)


def _prepare(steps: set[schema.Step]) -> None:
    """Bring an empty store, however far it was migrated, to exactly these migrations, with no guards."""
    present = schema.applied()
    schema.require_known(present, "This store")
    tables = schema.tables(present) if present else {}
    on_server = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        if tables and on_server:  # Nobody may write between the look and the load.
            cursor.execute("LOCK TABLE " + ", ".join(f'"{name}"' for name in tables))
        _require_empty(tables)
        triggers.remove()
        if not present <= steps:
            for name in (*tables, "django_migrations"):
                cursor.execute(f'DROP TABLE "{name}"' + (" CASCADE" if on_server else ""))
    schema.migrate_to(steps)


def _require_empty(tables: Mapping[str, schema.Table]) -> None:
    def holds_records(table: schema.Table) -> bool:
        rows = table._base_manager.all()
        if table._meta.label == "core.AuditEvent":
            rows = rows.exclude(action="system.installed")
        return table._meta.label not in FURNITURE and schema.is_kept(table) and rows.exists()

    if used := [name for name, table in tables.items() if holds_records(table)]:
        raise Refused(
            "This store is not empty, so nothing was changed. Restore into a new TARAZA_HOME or database.",
            f"It has rows in {', '.join(used)}.",
        )


def _load(path: Path, header: Mapping[str, Any], steps: set[schema.Step], progress: jobs.Progress) -> None:
    try:
        loading.load(schema.tables(steps), archive.entries(path), header["rows"], progress)
    except (IntegrityError, LookupError, TypeError, ValidationError, ValueError) as error:
        raise Refused(f"{path}: Its rows do not fit their tables, so nothing was changed.", error) from error


def _finish_indexes(indexing: Job | None, stages: Stages) -> list[str]:
    """Build the vectors too. Returns what a person has yet to do."""
    warnings = []
    if Corpus.read().importing:
        warnings.append("This backup was taken during an import of acts. Run that import again.")
    embedding = None
    if Embedding.objects.exists():
        with jobs.inline(stages("Embedding", "fragments")):
            embedding = upkeep.request(None)
        if not embedding:
            warnings.append("Dense and hybrid search need the neural extra, then a rebuild of the index.")
    failed = Job.objects.filter(
        pk__in=[job.pk for job in (indexing, embedding) if job], state=Job.State.FAILED
    )
    if errors := [job.error for job in failed]:
        cure = "Mend this, start Taraza, and rebuild the index on the Corpus page."
        raise Refused("The records are restored, but search is not ready.", *errors, cure, *warnings)
    return warnings
