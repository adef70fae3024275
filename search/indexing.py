"""The lexical index that is live, and whether it is in step with the corpus. `search.building` makes it."""

from dataclasses import dataclass
from functools import lru_cache

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, jobs
from core.accounts import require_engineer
from core.models import Job, User
from search import engines
from search.analysis import ANALYSER_VERSION
from search.errors import SearchFailed, unusable_index
from search.models import Corpus, LexicalIndex
from search.neural import upkeep
from search.vocabulary import Vocabulary


@dataclass(frozen=True)
class IndexState:
    corpus_fingerprint: str
    index_fingerprint: str  # "" without an index
    documents: int
    complete: bool


def state() -> IndexState:
    """What the database knows. Only a search, or `needs_building`, asks the engine."""
    corpus, index = Corpus.read(), LexicalIndex.live()
    held = index and (index.corpus_fingerprint, index.revision, index.analyser, index.engine)
    wanted = (corpus.fingerprint, corpus.revision, ANALYSER_VERSION, engines.configured_name())
    complete = bool(corpus.documents) and not corpus.importing and held == wanted
    return IndexState(corpus.fingerprint, index.fingerprint if index else "", corpus.documents, complete)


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
def vocabulary(index: LexicalIndex) -> Vocabulary:
    """An update holds only the words that it adds to its base's."""
    wanted = {index.origin, index.name}
    packs = dict(LexicalIndex.objects.filter(name__in=wanted).values_list("name", "vocabulary"))
    if packs.keys() != wanted:
        raise unusable_index(_("The search index is missing."))
    return Vocabulary(*(bytes(packs[name]) for name in dict.fromkeys([index.origin, index.name])))


@transaction.atomic
def request_rebuild(actor: User | None) -> Job:
    require_engineer(actor)
    audit.record(audit.SITE, actor, "index.rebuild_requested", "index")
    job = jobs.enqueue(Job.Kind.INDEX, actor, force=True)
    upkeep.request(actor, force=True)
    return job
