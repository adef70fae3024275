"""Finding queries that may state one need twice.

Twins share their words or, in other words or another language, lead to the same articles: an act numbers
its articles alike in both languages.
"""

import logging
from math import hypot

from annotation import screening
from annotation.models import Query, Slot
from search import retrieval, systems
from search.analysis import tokens

SHARED_WORDS = 0.6  # Jaccard index from which two wordings, or two needs, count as close
SHARED_ARTICLES = 0.4  # the same for the cosine of their weighted articles
ARTICLES = 10
SHARPNESS = 4  # An article's weight is its score to this power, so the weak tail of a ranking counts little.
MOST = 3

Articles = list[tuple[str, float]]

log = logging.getLogger(__name__)


def closest_articles(language: str, wording: str, need: str) -> Articles:
    """Never shown to anyone. A search: call it outside any transaction."""
    text = f"{wording}\n{need}"
    if screening.problems(wording) or screening.problems(need):
        return []
    try:
        hits = retrieval.search(systems.current(), text, language=language, k=ARTICLES, by="article")
    except retrieval.SearchFailed as failure:
        log.warning("Needs were compared by their words alone: %s", failure)
        return []
    length = hypot(*(hit.score**SHARPNESS for hit in hits)) or 1
    return [(hit.id, round(hit.score**SHARPNESS / length, 3)) for hit in hits]


def find(slot: Slot, wording: str, need: str, articles: Articles) -> list[Query]:
    """The set's other live queries that come closest, if any come close."""
    language = slot.language_id
    mine = [_words(text, language) for text in (wording, need)]
    others = Query.objects.live().filter(set=slot.set_id).exclude(slot=slot)
    closeness = {}
    for pk, its_language, its_articles, *texts in others.values_list(
        "pk", "slot__language", "closest_articles", "wording", "need"
    ):
        shared = max(_jaccard(a, _words(b, its_language)) for a, b in zip(mine, texts, strict=True))
        alike = _cosine(articles, its_articles)
        if shared >= SHARED_WORDS or alike >= SHARED_ARTICLES:
            closeness[pk] = shared + alike
    closest = sorted(closeness, key=lambda pk: (-closeness[pk], pk))[:MOST]
    return list(others.filter(pk__in=closest).select_related("slot").order_by("pk"))


def _words(text: str, language: str) -> set[str]:
    return {token[:6] for token in tokens(text, language)}


def _jaccard(a: set[str], b: set[str]) -> float:
    return len(a & b) / len(a | b) if a and b else 0


def _cosine(a: Articles, b: Articles) -> float:
    weights = dict(b)
    return sum(weight * weights.get(article, 0) for article, weight in a)
