"""From another system's hits, which may be fragments, to its best k documents or articles."""

from collections.abc import Callable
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


class Reply(NamedTuple):
    hits: list[Any]
    more: bool  # Asking for a greater size may bring further hits.


def rank(ask: Callable[[int], Reply], paths: Paths, question: Question) -> Ranking:
    """`ask(size)` gives the first hits. Each reply replaces the last, so a ranking is never a patchwork."""
    if question.filters:
        raise SearchFailed(_("The team's own search takes no filters."))
    if question.by == "article" and not paths.article:
        raise SearchFailed(_("This system has no field with the article's number, so it ranks only acts."))
    size = question.k
    while True:
        reply = ask(size)
        best = _collapse(reply.hits, paths, question)
        if len(best) == question.k or not reply.more:
            return Ranking(_falling(best))
        if size == MAX_RESULTS:
            message = _("its first %(limit)d hits hold only %(found)d distinct results of %(wanted)d")
            raise failed(message % {"limit": size, "found": len(best), "wanted": question.k})
        size = min(size * WIDENING, MAX_RESULTS)


def _collapse(hits: list[Any], paths: Paths, question: Question) -> dict[str, Any]:
    """The first k units, each with the score of its first hit."""
    given = [_name(hit, rank, paths.code) for rank, hit in enumerate(hits, 1)]
    resolved = aliases.resolve(given)
    best: dict[str, Any] = {}
    for rank, (hit, code) in enumerate(zip(hits, given, strict=True), 1):
        in_article = question.by == "article" and single(pick(hit, paths.article)) not in (None, "")
        unit = article_id(resolved[code], _name(hit, rank, paths.article) if in_article else "")
        best.setdefault(unit, pick(hit, paths.score) if paths.score else None)
        if len(best) == question.k:
            break
    return best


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
