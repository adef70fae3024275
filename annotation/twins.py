"""Finding queries that may state one need twice.

Twins share their words or, in other words or another language, lead to the same articles: an act numbers
its articles alike in both languages. With the neural extra, `meanings` also knows a translation.
"""

import json
import logging
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from annotation import meanings, screening
from annotation.meanings import SHARED_MEANING
from annotation.models import Query, Slot
from annotation.models.sets import MAX_QUOTA
from search.analysis import tokens
from search.errors import SearchFailed
from search.kinds import lexical
from search.ranking import Question

SHARED_WORDS = 0.6  # Jaccard index from which two wordings, or two needs, count as close
SHARED_ARTICLES = 0.4  # the same for the cosine of their weighted articles
ARTICLES = 10
SHARPNESS = 4  # An article's weight is its score to this power, so the weak tail of a ranking counts little.
MOST = 3

type Articles = list[tuple[str, float]]

log = logging.getLogger(__name__)


class Likeness(NamedTuple):
    """What takes a search or a model to learn of a need. Never shown to anyone."""

    articles: Articles
    meanings: dict[int, float]  # the cosine to each close query in another language


class _Profile(NamedTuple):
    wording: set[str]
    need: set[str]
    articles: dict[str, float]


def measure(slot: Slot, wording: str, need: str) -> Likeness:
    """Call it outside any transaction."""
    if screening.problems(wording) or screening.problems(need):
        return Likeness([], {})
    articles = _closest_articles(slot.language_id, f"{wording}\n{need}")
    return Likeness(articles, meanings.close_to(slot, wording))


def find(slot: Slot, wording: str, need: str, likeness: Likeness) -> list[Query]:
    """The set's other live queries that come closest, if any come close."""
    mine = _Profile(
        _words(wording, slot.language_id), _words(need, slot.language_id), dict(likeness.articles)
    )
    closeness = {}
    for pk, its in _profiles(slot).items():
        shared = max(_jaccard(mine.wording, its.wording), _jaccard(mine.need, its.need))
        alike = _cosine(mine.articles, its.articles)
        meaning = likeness.meanings.get(pk, 0)
        if shared >= SHARED_WORDS or alike >= SHARED_ARTICLES or meaning >= SHARED_MEANING:
            closeness[pk] = shared + alike + (meaning >= SHARED_MEANING) * meaning
    closest = sorted(closeness, key=lambda pk: (-closeness[pk], pk))[:MOST]
    return list(Query.objects.filter(pk__in=closest).select_related("slot").order_by("pk"))


def _profiles(slot: Slot) -> dict[int, _Profile]:
    """Of the set's other live queries. Stemming them all would take a second for 5,000."""
    others = Query.objects.live().filter(set=slot.set_id).exclude(slot=slot)
    rows = others.values_list(
        "pk", "slot__language", "wording", "need", Cast("closest_articles", TextField())
    )
    return {pk: _profile(*stored) for pk, *stored in rows}


@lru_cache(maxsize=2 * MAX_QUOTA)
def _profile(language: str, wording: str, need: str, articles: str) -> _Profile:
    return _Profile(_words(wording, language), _words(need, language), dict(json.loads(articles)))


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


def _words(text: str, language: str) -> set[str]:
    return {token[:6] for token in tokens(text, language)}


def _jaccard(a: set[str], b: set[str]) -> float:
    return (shared := len(a & b)) and shared / (len(a) + len(b) - shared)


def _cosine(a: dict[str, float], b: dict[str, float]) -> float:
    return sum(a[article] * b[article] for article in a.keys() & b.keys())
