"""Finding queries that may state one need twice.

In one language twins share their words. Across languages they share none, but they lead to the same
article, because an act numbers its articles alike in both.
"""

import logging

from annotation import screening
from annotation.models import Query, Slot
from search import retrieval, systems
from search.analysis import tokens

SHARED_WORDS = 0.6  # Jaccard index from which two wordings, or two needs, count as close
ARTICLES = 3
MOST = 3

log = logging.getLogger(__name__)


def closest_articles(language: str, wording: str, need: str) -> list[str]:
    """Never shown to anyone. A search: call it outside any transaction."""
    text = f"{wording}\n{need}"
    if screening.problems(wording) or screening.problems(need):
        return []
    try:
        hits = retrieval.search(systems.current(), text, language=language, k=ARTICLES, by="article")
    except retrieval.SearchFailed as failure:
        log.warning("Needs were compared by their words alone: %s", failure)
        return []
    return [hit.id for hit in hits]


def find(slot: Slot, wording: str, need: str, articles: list[str]) -> list[Query]:
    """The set's other live queries that come closest, if any come close."""
    language = slot.language_id
    mine = [_words(text, language) for text in (wording, need)]
    others = Query.objects.live().filter(set=slot.set_id).exclude(slot=slot)
    closeness = {}
    for pk, its_language, its_articles, *texts in others.values_list(
        "pk", "slot__language", "closest_articles", "wording", "need"
    ):
        shared = max(_jaccard(a, _words(b, its_language)) for a, b in zip(mine, texts, strict=True))
        if shared >= SHARED_WORDS or (its_language != language and _lead_alike(articles, its_articles)):
            closeness[pk] = shared
    closest = sorted(closeness, key=lambda pk: (-closeness[pk], pk))[:MOST]
    return list(others.filter(pk__in=closest).select_related("slot").order_by("pk"))


def _words(text: str, language: str) -> set[str]:
    return {token[:6] for token in tokens(text, language)}


def _jaccard(a: set[str], b: set[str]) -> float:
    return len(a & b) / len(a | b) if a and b else 0


def _lead_alike(a: list[str], b: list[str]) -> bool:
    return bool(a and b) and (a[0] in b or b[0] in a)
