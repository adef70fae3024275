"""From another system's hits, which may be fragments, to its best k documents or articles."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from search import aliases, codes
from search.engines.base import MAX_RESULTS
from search.errors import SearchFailed
from search.ranking import Match, Question, Ranking, article_id
from search.remote.calls import failed, pick, single

WIDENING = 4


class Paths(NamedTuple):
    """Where a hit holds each of these. All but the code may be empty."""

    code: str
    article: str
    score: str


class Page(NamedTuple):
    hits: list[Any]
    follows: bool = False  # Otherwise it starts from the top, and replaces what came before.


def sizes(k: int) -> Iterator[int]:
    """Ever wider, by way of the most that OpenSearch gives at once."""
    size = k
    while True:
        yield size
        size = min(size * WIDENING, MAX_RESULTS) if size < MAX_RESULTS else size * WIDENING


def rank(pages: Generator[Page], paths: Paths, question: Question) -> Ranking:
    """Read pages until they hold k distinct results, or end."""
    if question.filters:
        raise SearchFailed(_("The team's own search takes no filters."))
    if question.by == "article" and not paths.article:
        raise SearchFailed(_("This system has no field with the article's number, so it ranks only acts."))
    best: dict[str, Any] = {}  # each with the score of its first hit
    with closing(pages):
        for page in pages:
            best = best if page.follows else {}
            for unit, hit in zip(_units(page.hits, paths, question), page.hits, strict=True):
                best.setdefault(unit, pick(hit, paths.score) if paths.score else None)
                if len(best) == question.k:
                    return Ranking(_falling(best))
    return Ranking(_falling(best))


def _units(hits: list[Any], paths: Paths, question: Question) -> Iterator[str]:
    given = [_name(hit, rank, paths.code) for rank, hit in enumerate(hits, 1)]
    resolved = aliases.resolve(given)
    for rank, (hit, code) in enumerate(zip(hits, given, strict=True), 1):
        in_article = question.by == "article" and single(pick(hit, paths.article)) not in (None, "")
        yield article_id(resolved[code], _name(hit, rank, paths.article) if in_article else "")


def _name(hit: Any, rank: int, path: str) -> str:
    value = single(pick(hit, path))
    if type(value) not in (str, int) or codes.problem(str(value)):
        raise failed(_("hit %(rank)d has no usable “%(path)s”") % {"rank": rank, "path": path})
    return str(value)


def _falling(best: dict[str, Any]) -> list[Match]:
    """Scorers sort by score, so where theirs would not keep the order, the places are counted down."""
    scores = list(best.values())
    numbers = all(type(score) in (int, float) and abs(score) < 1e30 for score in scores)
    if not numbers or any(higher <= lower for higher, lower in pairwise(scores)):
        scores = list(range(len(best), 0, -1))
    return [Match(unit, float(score), None) for unit, score in zip(best, scores, strict=True)]
