"""Bringing the lexical index into step with the corpus.

A new index is made under a random name and then its row is marked live, so nobody sees half of one. It is
*fresh*, made from every act, or an *update*: another index with the acts that have changed since replaced.
"""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress

from django.db import DatabaseError, transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from core import audit, bulk, jobs
from search import engines, indexing, name_table, parallel, requisites
from search.analysis import ANALYSER_VERSION
from search.engines.base import MAX_REPLACED, Entry
from search.entries import Analyser, Batch, Head
from search.errors import SearchFailed
from search.locking import corpus_lock
from search.models import Corpus, Document, Edition, Fragment, LexicalIndex
from search.vocabulary import Tally, pack

SMALL = 2500  # fragments that take a second or two: they need no update and no other processes
MAX_CHANGED = 0.2  # of a fresh index's fragments. Replaced text stays in its updates' statistics.
# Updates, one upon another. Each adds a shard or a segment, and tantivy would stop to merge eight.
MAX_DEPTH = 6
BATCH = 1000  # fragments that are analysed at a time

_HEAD = ("document", "language", "title", *(f"document__{name}" for name in Head._fields[3:]))


def build(progress: jobs.Progress, *, force: bool) -> None:
    with corpus_lock():
        if not (force or indexing.needs_building()):  # Another job did it while this one waited.
            return
        corpus = Corpus.read()
        if not corpus.documents:
            raise SearchFailed(_("The corpus is empty. Load one with `taraza import_corpus`."))
        _drop_unused()
        parent = None if force else _parent(corpus)
        index = LexicalIndex.objects.create(
            name=f"taraza-{secrets.token_hex(12)}",
            engine=engines.configured_name(),
            analyser=ANALYSER_VERSION,
            corpus_fingerprint=corpus.fingerprint,
            revision=corpus.revision,
            base_id=parent.origin if parent else None,
            depth=parent.depth + 1 if parent else 0,
            languages=[],
            fragments=corpus.fragments,
        )
        try:
            with closing(name_table.Waiting()) as names:
                _fill(index, parent, names, progress)
            _publish(indexing.check(index))
        except SearchFailed:
            with suppress(SearchFailed, DatabaseError):  # Half an index may be what fills the disk.
                _drop_unused()
            raise
        _drop_unused()


def _parent(corpus: Corpus) -> LexicalIndex | None:
    """The index to update, unless a fresh one is called for."""
    live = LexicalIndex.live()
    if not live or live.revision is None or corpus.fragments <= SMALL:
        return None
    base = LexicalIndex.objects.defer("vocabulary").get(name=live.origin)
    changed = _changed(base)
    if changed.count() > MAX_REPLACED or _count(changed) > MAX_CHANGED * base.fragments:
        return None
    try:
        return indexing.check(live if live.depth < MAX_DEPTH else base)
    except SearchFailed:
        return None


def _changed(since: LexicalIndex) -> QuerySet[Document]:
    """Through a subquery, or SQLite would read every act to have them in the order of their keys."""
    return Document.objects.filter(pk__in=Document.objects.filter(revision__gt=since.revision).values("pk"))


def _count(acts: QuerySet[Document]) -> int:
    return Fragment.objects.filter(edition__document__in=acts, edition__is_latest=True).count()


def _fill(
    index: LexicalIndex, parent: LexicalIndex | None, names: name_table.Waiting, progress: jobs.Progress
) -> None:
    acts = _changed(parent) if parent else Document.objects.all()
    total = _count(acts) if parent else index.fragments
    words: dict[str, Tally] = defaultdict(Tally)

    def entries() -> Iterator[Entry]:
        done = 0
        for analysed in (parallel.mapped if total > SMALL else map)(Analyser(), _batches(acts)):
            yield from analysed.entries
            for language, tally in analysed.words.items():
                words[language].add(tally)
            names.add(analysed.names)
            done += len(analysed.entries)
            progress(done, total)

    if parent:
        replaced = list(acts.values_list("code", flat=True))
        engines.configured().update(index.name, parent.name, replaced, entries())
    else:
        engines.configured().build(index.name, entries())
    names.store(index, acts)
    index.languages = sorted({*words, *(parent.languages if parent else ())})
    index.vocabulary = pack(words, onto=bytes(parent.vocabulary) if parent and parent.base_id else b"")
    index.requisites = requisites.among(acts, parent.requisites if parent else {})
    index.save()


def _batches(acts: QuerySet[Document]) -> Iterator[Batch]:
    """A few whole editions at a time. No query is ordered, lest its planner walk a whole table."""
    for page in bulk.pages(acts):
        latest = Edition.objects.filter(document__in=[pk for (pk,) in page], is_latest=True)
        heads = {pk: Head(*head) for pk, *head in latest.values_list("pk", *_HEAD)}
        sized = Fragment.objects.filter(edition__in=heads).values_list("edition").annotate(Count("position"))
        taken, fragments = {}, 0
        for edition, size in sorted(sized.order_by()):
            taken[edition], fragments = heads[edition], fragments + size
            if fragments >= BATCH:
                yield _read(taken)
                taken, fragments = {}, 0
        if taken:
            yield _read(taken)


def _read(heads: dict[int, Head]) -> Batch:
    parts = defaultdict(list)
    rows = Fragment.objects.filter(edition__in=heads).order_by()
    for row in rows.values_list("edition", "pk", "article", "section", "heading", "text"):
        parts[row[0]].append(row[1:])
    return [(head, sorted(parts[edition])) for edition, head in heads.items()]


@transaction.atomic
def _publish(index: LexicalIndex) -> None:
    LexicalIndex.objects.filter(is_live=True).update(is_live=False)
    index.is_live = True
    index.save(update_fields=["is_live"])
    after = {"name": index.name, "fingerprint": index.fingerprint, "fragments": index.fragments}
    audit.record(audit.SITE, None, "index.built", "index", after=after)


def _drop_unused() -> None:
    """Indexes of another engine keep their rows until a build on that engine can drop them."""
    live, engine = LexicalIndex.live(), engines.configured_name()
    used = [live.name, live.origin] if live and live.engine == engine else []
    unused = LexicalIndex.objects.filter(engine=engine).exclude(name__in=used).defer("vocabulary")
    for index in list(unused.order_by("-depth")):
        engines.configured().drop(index.name, sparing=used)
        name_table.drop(index)
        index.delete()
