"""Seeded bootstrap intervals for a mean over queries. Pure: no Django."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

ALPHA = 0.05
SEED = 0
DRAWS = 2000

type Interval = tuple[float, float]


def interval(values: Sequence[float], scale: Interval | None = None) -> Interval | None:
    """The 95% interval of the mean of per-query gains, or of values on a `scale`. One query gives none."""
    return intervals([values], scale)[0]


def intervals(samples: ArrayLike, scale: Interval | None = None) -> list[Interval | None]:
    """The interval of each of several samples of one size. No sample's depends on the others.

    A Bayesian bootstrap with half a query added at each end of the scale. The plain bootstrap draws only what
    it saw, so it is too sure of few, skewed or tied values; on zeros and ones this one is Jeffreys' interval.
    Gains have no set scale: theirs reaches as far as the largest of them, in both directions.
    """
    values = np.sort(np.asarray(samples, dtype=float))
    size = values.shape[1]
    if size < 2:
        return [None] * len(values)
    reach = np.abs(values).max(axis=1)
    low, high = (np.full(len(values), end) for end in scale) if scale else (-reach, reach)
    padded = np.column_stack([low, values, high])

    generator = np.random.default_rng(SEED)
    means = []
    for draws in batches(DRAWS, size):
        weights = generator.standard_exponential((draws, size + 2))
        weights[:, [0, -1]] = generator.standard_gamma(0.5, (draws, 2))
        weights /= weights.sum(axis=1, keepdims=True)
        # Each draw serves in both directions, so that swapping two runs mirrors their interval exactly.
        means += [weights @ padded.T, weights @ padded[:, ::-1].T]
    # Rounding hides the last bits, which vary with the processor.
    lower, upper = np.quantile(np.vstack(means), [ALPHA / 2, 1 - ALPHA / 2], axis=0).round(9) + 0.0
    centre = values.mean(axis=1).round(9)
    return list(zip(np.minimum(lower, centre).tolist(), np.maximum(upper, centre).tolist(), strict=True))


def batches(draws: int, size: int) -> Iterator[int]:
    """How many draws over `size` queries to take at a time, so that memory does not grow with both."""
    step = max(1, 2**19 // size)
    return (min(step, draws - done) for done in range(0, draws, step))
