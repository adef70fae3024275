"""How far two people agree beyond chance. Pure: no Django."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Agreement:
    pairs: int
    observed: float
    kappa: float | None  # undefined when both always gave one and the same verdict


def cohens_kappa(verdicts: Iterable[tuple[str, str]]) -> Agreement | None:
    pairs = list(verdicts)
    if not pairs:
        return None
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    observed = sum(a == b for a, b in pairs) / len(pairs)
    by_chance = sum(first[verdict] * second[verdict] for verdict in first) / len(pairs) ** 2
    return Agreement(
        len(pairs), observed, (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
    )
