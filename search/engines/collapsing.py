"""From fragments in the order of their BM25 scores to the best documents or articles."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush

from search.engines.base import Request
from search.ranking import Match

type Hit = tuple[Match, bool]  # a fragment under its unit's id, and whether it is law that is not in force
# Gives so many of the best fragments outside those units: their scores, and the hits, perhaps lazily.
type Fetch = Callable[[list[str], int], tuple[list[float], Iterable[Hit]]]

WIDENING = 4


def best(fetch: Fetch, first: int, request: Request) -> list[Match]:
    """It reads only as many hits as it takes to be sure of the best k."""
    found: dict[str, Match] = {}
    cut = 0.0
    for match in _weighted(_rounds(fetch, first), request.repealed):
        if match.score < cut:
            break
        found.setdefault(match.id, match)
        if len(found) == request.k and not cut:
            cut = match.score
    return sorted(found.values(), key=lambda match: (match.score, match.id), reverse=True)[: request.k]


def _rounds(fetch: Fetch, size: int) -> Iterator[Hit]:
    """One act can fill any fixed number, so each round is wider and leaves out the units already seen."""
    seen: set[str] = set()
    while True:
        scores, hits = fetch(sorted(seen), size)
        is_last = len(scores) < size
        for match, is_repealed in hits:
            if not is_last and match.score == scores[-1]:  # The next round has all that tie with it.
                break
            seen.add(match.id)
            yield match, is_repealed
        if is_last:
            return
        size *= WIDENING


def _weighted(hits: Iterable[Hit], repealed: float) -> Iterator[Match]:
    """Best first. Each waits until no other can beat it or tie with it."""
    waiting: list[tuple[float, Match]] = []
    for match, is_repealed in hits:
        weighted = match._replace(score=match.score * repealed) if is_repealed else match
        heappush(waiting, (-weighted.score, weighted))
        while waiting and waiting[0][1].score > match.score:
            yield heappop(waiting)[1]
    yield from (match for _order, match in sorted(waiting))
