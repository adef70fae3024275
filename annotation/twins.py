"""Finding queries that may state one need twice.

Twins share their words or, in other words or another language, lead to the same articles: an act numbers
its articles alike in both languages. With the neural extra, a translation is also known by its embedding.
"""

import logging
from functools import lru_cache
from math import hypot
from typing import Any, NamedTuple

from annotation import screening
from annotation.models import Query, Slot
from search.analysis import tokens
from search.errors import SearchFailed
from search.kinds import lexical
from search.neural import loading
from search.ranking import Question

SHARED_WORDS = 0.6  # Jaccard index from which two wordings, or two needs, count as close
SHARED_ARTICLES = 0.4  # the same for the cosine of their weighted articles
SHARED_MEANING = 0.78  # and for the cosine of two wordings in different languages
ARTICLES = 10
SHARPNESS = 4  # An article's weight is its score to this power, so the weak tail of a ranking counts little.
MOST = 3

Articles = list[tuple[str, float]]

log = logging.getLogger(__name__)


class Likeness(NamedTuple):
    """What takes a search or a model to learn of a need. Never shown to anyone."""

    articles: Articles
    meanings: dict[int, float]  # the cosine to each of the set's queries in another language


def measure(slot: Slot, wording: str, need: str) -> Likeness:
    """Call it outside any transaction."""
    if screening.problems(wording) or screening.problems(need):
        return Likeness([], {})
    return Likeness(_closest_articles(slot.language_id, f"{wording}\n{need}"), _meanings(slot, wording))


def find(slot: Slot, wording: str, need: str, likeness: Likeness) -> list[Query]:
    """The set's other live queries that come closest, if any come close."""
    language = slot.language_id
    mine = [_words(text, language) for text in (wording, need)]
    others = Query.objects.live().filter(set=slot.set_id).exclude(slot=slot)
    closeness = {}
    for pk, its_language, its_articles, *texts in others.values_list(
        "pk", "slot__language", "closest_articles", "wording", "need"
    ):
        shared = max(_jaccard(a, _words(b, its_language)) for a, b in zip(mine, texts, strict=True))
        alike = _cosine(likeness.articles, its_articles)
        meaning = likeness.meanings.get(pk, 0)
        if shared >= SHARED_WORDS or alike >= SHARED_ARTICLES or meaning >= SHARED_MEANING:
            closeness[pk] = shared + alike + (meaning >= SHARED_MEANING) * meaning
    closest = sorted(closeness, key=lambda pk: (-closeness[pk], pk))[:MOST]
    return list(others.filter(pk__in=closest).select_related("slot").order_by("pk"))


def _closest_articles(language: str, text: str) -> Articles:
    """By the built-in lexical search: the threshold suits its scores, and it has no model to wait for."""
    question = Question(text, language, ARTICLES, "article")
    try:
        matches = lexical.rank(lexical.Settings.checked({}).config, question).matches
    except SearchFailed as failure:
        log.warning("Needs were not compared by their articles: %s", failure)
        return []
    length = hypot(*(match.score**SHARPNESS for match in matches)) or 1
    return [(match.id, round(match.score**SHARPNESS / length, 3)) for match in matches]


def _meanings(slot: Slot, wording: str) -> dict[int, float]:
    others = Query.objects.live().filter(set=slot.set_id).exclude(slot__language=slot.language_id)
    if not loading.available() or not (wordings := dict(others.values_list("pk", "wording"))):
        return {}
    try:  # The default model, because the threshold suits its cosines.
        encoder = loading.encoder(loading.ENCODER, download=False)
    except SearchFailed as failure:
        log.warning("Needs were not compared by their meaning: %s", failure)
        return {}
    return {pk: float(_vector(encoder, wording) @ _vector(encoder, its)) for pk, its in wordings.items()}


@lru_cache(maxsize=5000)
def _vector(encoder: Any, wording: str) -> Any:
    return encoder.query(wording)


def _words(text: str, language: str) -> set[str]:
    return {token[:6] for token in tokens(text, language)}


def _jaccard(a: set[str], b: set[str]) -> float:
    return len(a & b) / len(a | b) if a and b else 0


def _cosine(a: Articles, b: Articles) -> float:
    weights = dict(b)
    return sum(weight * weights.get(article, 0) for article, weight in a)
