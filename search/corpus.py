"""Importing corpus files."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from core import jobs
from core.accounts import require_engineer
from core.models import Job, User
from search import indexing
from search.locking import corpus_lock
from search.merging import merge
from search.models import Corpus
from search.staging import Stage

STEPS = 100  # Progress is in percent: the first half checks the files, and the second stores them.


@dataclass
class Summary:
    records: int
    unknown_fields: list[str]
    documents: int = 0  # new or changed
    editions: int = 0  # new
    earlier_editions: int = 0  # those of the new ones that are not the latest, and so are not searched
    fragments: int = 0  # new
    job: Job | None = None  # the indexing, unless the index already holds this corpus


def import_files(
    actor: User | None, paths: Iterable[Path | str], progress: jobs.Progress = lambda done, total: None
) -> Summary:
    """Check every file, store what is new in them, and have it indexed. Call it outside any transaction."""
    require_engineer(actor)
    half = STEPS // 2
    with corpus_lock(), closing(Stage()) as stage:
        stage.load([Path(path) for path in paths], lambda done, total: progress(half * done // total, STEPS))
        summary = Summary(stage.records, sorted(stage.unknown_fields))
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
    if indexing.needs_building():
        summary.job = jobs.enqueue(Job.Kind.INDEX, actor)
        summary.job.refresh_from_db()  # It has already run if jobs are inline.
    return summary
