"""Importing acts, from whatever source."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from core import jobs
from core.accounts import require_engineer
from core.models import Job, User
from search import indexing
from search.jsonl import Source
from search.locking import corpus_lock
from search.merging import merge
from search.models import Corpus
from search.sources import files
from search.staging import Stage

STEPS = 100  # Progress is in percent: the first half checks the records, and the second stores them.


@dataclass
class Summary:
    records: int = 0
    unknown_fields: list[str] = field(default_factory=list)
    documents: int = 0  # new or changed
    editions: int = 0  # new
    earlier_editions: int = 0  # those of the new ones that are not the latest, and so are not searched
    fragments: int = 0  # new
    job: Job | None = None  # the indexing, unless the index already holds this corpus


def _unseen(done: int, total: int) -> None:
    """Progress that nobody watches."""


def import_files(
    actor: User | None,
    paths: Iterable[Path | str],
    progress: jobs.Progress = _unseen,
    *,
    given: Mapping[str, str] | None = None,
) -> Summary:
    """`given` holds the fields that a person states for HTML and DOCX files."""
    return import_records(actor, partial(files.read, [Path(path) for path in paths], given or {}), progress)


def import_records(actor: User | None, source: Source, progress: jobs.Progress = _unseen) -> Summary:
    """Check every record, store what is new, and have it indexed. Call it outside any transaction."""
    summary = Summary()
    store(actor, source, summary, progress)
    index(actor, summary)
    return summary


def store(actor: User | None, source: Source, summary: Summary, progress: jobs.Progress = _unseen) -> None:
    """Store all of a source or none of it, and add it to the summary. It is not searchable until `index`."""
    require_engineer(actor)
    half = STEPS // 2
    # A job writes its progress to the database, so it is not told the same again for every line.
    report = lru_cache(maxsize=1)(lambda done: progress(done, STEPS))
    with corpus_lock(), closing(Stage()) as stage:
        stage.load(source, lambda share: report(int(half * share)))
        summary.records += stage.records
        summary.unknown_fields = sorted({*summary.unknown_fields, *stage.unknown_fields})
        stored = 0
        for batch in stage.batches():
            for change in merge(actor, batch):
                summary.documents += 1
                summary.editions += len(change.editions)
                summary.earlier_editions += sum(not edition.is_latest for edition, _ in change.editions)
                summary.fragments += sum(len(pieces) for _, pieces in change.editions)
            stored += sum(map(len, batch.values()))
            progress(half + half * stored // stage.records, STEPS)
        Corpus.objects.filter(importing=True).update(importing=False)


def index(actor: User | None, summary: Summary) -> None:
    if indexing.needs_building():
        summary.job = jobs.enqueue(Job.Kind.INDEX, actor)
        summary.job.refresh_from_db()  # It has already run if jobs are inline.
