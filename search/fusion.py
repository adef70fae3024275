"""Making one ranking of several. Pure: no Django."""

from collections import defaultdict
from collections.abc import Sequence

from search.ranking import Match

EQUAL = 1  # the weight of words, against which that of meaning is set


def of_retrievers(lexical: Sequence[Match], dense: Sequence[Match], weight: float, k: float) -> list[Match]:
    return reciprocal_rank([(EQUAL, lexical), (weight, dense)], k)


def reciprocal_rank(rankings: Sequence[tuple[float, Sequence[Match]]], k: float = 60) -> list[Match]:
    """Reciprocal Rank Fusion of (weight, ranking) pairs. Ties keep the order in which units first appear.

    A unit keeps the fragment of the ranking that gave it the most.
    """
    shares: defaultdict[str, list[tuple[float, int | None]]] = defaultdict(list)
    for weight, ranking in rankings:
        for rank, match in enumerate(ranking if weight else (), 1):
            shares[match.id].append((weight / (k + rank), match.fragment_id))
    fused = [
        Match(unit, sum(share for share, _ in its), max(its, key=lambda each: each[0])[1])
        for unit, its in shares.items()
    ]
    return sorted(fused, key=lambda match: -match.score)


def in_turn(*rankings: Sequence[Match]) -> list[Match]:
    """Each ranking after the one before, less its repeats. Their scales differ, so a score is 1 / rank."""
    firsts: dict[str, Match] = {}
    for ranking in rankings:
        for match in ranking:
            firsts.setdefault(match.id, match._replace(score=1 / (len(firsts) + 1)))
    return list(firsts.values())
