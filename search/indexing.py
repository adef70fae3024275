"""Keeping the lexical index in step with the corpus.

A build fills a new index under a random name and then marks its row live, so nobody sees half of one.
"""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit, jobs
from core.accounts import require_engineer
from core.canonical import digest
from core.models import Job, User
from search import engines, fields, names, statuses
from search.analysis import ANALYSER_VERSION
from search.engines.base import Entry, facets
from search.errors import SearchFailed, unusable_index
from search.locking import corpus_lock
from search.models import ActName, Corpus, Edition, Fragment, LexicalIndex
from search.neural import upkeep
from search.ranking import article_id
from search.vocabulary import Collector, Vocabulary, pack

PAGE = 1000  # fragments read at a time


@dataclass(frozen=True)
class IndexState:
    corpus_fingerprint: str
    index_fingerprint: str  # of the corpus that was indexed, the analyser and the engine; "" without an index
    documents: int
    complete: bool


def state() -> IndexState:
    """What the database knows. Only a search, or `needs_building`, asks the engine."""
    corpus, index = Corpus.read(), LexicalIndex.live()
    held = digest([index.corpus_fingerprint, index.analyser, index.engine]) if index else ""
    wanted = digest([corpus.fingerprint, ANALYSER_VERSION, engines.configured_name()])
    complete = bool(corpus.documents) and not corpus.importing and held == wanted
    return IndexState(corpus.fingerprint, held, corpus.documents, complete)


def needs_building() -> bool:
    try:
        check(LexicalIndex.live())
    except SearchFailed:
        return True
    return not state().complete


def check(index: LexicalIndex | None) -> LexicalIndex:
    """The index, if this program can search it and the engine holds all of it."""
    if not index:
        raise SearchFailed(_("There is no search index yet. Load a corpus with `taraza import_corpus`."))
    if index.engine != engines.configured_name():
        raise unusable_index(_("The search index was built for another engine."))
    if index.analyser != ANALYSER_VERSION:
        raise unusable_index(_("The search index was built with another version of the analyser."))
    if engines.configured().count(index.name) != index.fragments:
        raise unusable_index(_("The search index does not hold every fragment."))
    return index


@lru_cache(maxsize=1)
def vocabulary(name: str) -> Vocabulary:
    packed = LexicalIndex.objects.filter(name=name).values_list("vocabulary", flat=True).first()
    if packed is None:
        raise unusable_index(_("The search index is missing."))
    return Vocabulary(bytes(packed))


@transaction.atomic
def request_rebuild(actor: User | None) -> Job:
    require_engineer(actor)
    audit.record(audit.SITE, actor, "index.rebuild_requested", "index")
    job = jobs.enqueue(Job.Kind.INDEX, actor, force=True)
    upkeep.request(actor, force=True)
    return job


def build(progress: jobs.Progress, *, force: bool) -> None:
    with corpus_lock():
        if not (force or needs_building()):  # Another job did it while this one waited.
            return
        corpus = Corpus.read()
        if not corpus.documents:
            raise SearchFailed(_("The corpus is empty. Load one with `taraza import_corpus`."))
        _drop_unused()
        languages = Edition.objects.values_list("language", flat=True).distinct()
        index = LexicalIndex.objects.create(
            name=f"taraza-{secrets.token_hex(12)}",
            engine=engines.configured_name(),
            analyser=ANALYSER_VERSION,
            corpus_fingerprint=corpus.fingerprint,
            languages=sorted(languages),
            fragments=_searched().count(),
        )
        collectors = {language: Collector(language) for language in index.languages}
        engines.configured().build(index.name, _entries(progress, index.fragments, collectors))
        LexicalIndex.objects.filter(pk=index.pk).update(vocabulary=pack(collectors))
        _store_names(index)
        _publish(check(index))
        _drop_unused()


def _searched() -> QuerySet[Fragment]:
    return Fragment.objects.filter(edition__is_latest=True)


def pages(rows: QuerySet, *columns: str, size: int = PAGE) -> Iterator[list[tuple]]:
    """The primary key comes first. An open SQLite cursor would pin a snapshot and make writes fail."""
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *columns)[:size]):
        yield page
        last = page[-1][0]


def _entries(progress: jobs.Progress, total: int, collectors: Mapping[str, Collector]) -> Iterator[Entry]:
    done = 0
    for page in pages(_searched(), "edition", "article", "section", "heading", "text"):
        editions = Edition.objects.select_related("document").in_bulk({row[1] for row in page})
        for edition in editions.values():
            collectors[edition.language].tokens(edition.title)
        for pk, edition_id, article, section, heading, text in page:
            edition = editions[edition_id]
            act, language = edition.document, edition.language
            requisites = (act.type, act.number, act.adopted, act.authority, act.status)
            yield Entry(
                pk,
                act.code,
                article_id(act.code, article),
                fields.of_edition(language, edition.title, *requisites)
                | fields.of_fragment(collectors[language], article, section, heading, text),
                facets(act.type, act.authority, act.status),
                act.adopted,
                repealed=statuses.in_force(act.status) is False,
            )
        done += len(page)
        progress(done, total)


def _store_names(index: LexicalIndex) -> None:
    columns = ("document", "language", "title", "document__type", "document__number", "document__adopted")
    for page in pages(Edition.objects.filter(is_latest=True), *columns):
        ActName.objects.bulk_create(
            ActName(index=index, document_id=act, key=key, kind=kind, language=language)
            for _pk, act, language, title, type, number, adopted in page
            for key, kind in names.of_title(title, type, language) | names.of_requisites(number, adopted)
        )


@transaction.atomic
def _publish(index: LexicalIndex) -> None:
    LexicalIndex.objects.filter(is_live=True).update(is_live=False)
    index.is_live = True
    index.save(update_fields=["is_live"])
    after = {"name": index.name, "fingerprint": state().index_fingerprint, "fragments": index.fragments}
    audit.record(audit.SITE, None, "index.built", "index", after=after)


def _drop_unused() -> None:
    """Indexes of another engine keep their rows until a build on that engine can drop them."""
    for index in list(LexicalIndex.objects.filter(is_live=False, engine=engines.configured_name())):
        engines.configured().drop(index.name)
        index.delete()
