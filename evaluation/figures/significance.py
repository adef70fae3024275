"""Paired tests on per-query differences between two runs. Pure: no Django."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from evaluation.figures.uncertainty import ALPHA, SEED, batches

POWER = 0.8
FLIPS = 20_000
EXACT_UP_TO = 14  # differing queries, whose 2**14 sign patterns are fewer than FLIPS
# Fewer than six differing queries never give p < ALPHA, and eight expected give six with about POWER.
FEWEST, FEWEST_EXPECTED = 6, 8

type Differences = NDArray[np.float64]


def randomisation(samples: Differences) -> list[float]:
    """Each row's two-sided p: how often swapping the runs at random in each query gives so large a mean."""
    size = samples.shape[1]
    observed = np.abs(samples.sum(axis=1)) - 1e-9  # An equal sum counts, in whatever order it was added.
    generator = np.random.default_rng(SEED)
    extreme = np.zeros(len(samples))
    if np.count_nonzero(samples, axis=1).max() > EXACT_UP_TO:
        for draws in batches(FLIPS, size):
            bits = generator.integers(256, size=(draws, (size + 7) // 8), dtype=np.uint8)
            swapped = np.unpackbits(bits, axis=1, count=size).astype(float) @ samples.T
            extreme += (np.abs(samples.sum(axis=1) - 2 * swapped) >= observed).sum(axis=0)
    return [
        _exact(row[row != 0], least) if np.count_nonzero(row) <= EXACT_UP_TO else (hits + 1) / (FLIPS + 1)
        for row, least, hits in zip(samples, observed, extreme.tolist(), strict=True)
    ]


def _exact(differences: Differences, observed: float) -> float:
    sums = np.zeros(1)
    for difference in differences:
        sums = np.concatenate([sums + difference, sums - difference])
    return float(np.mean(np.abs(sums) >= observed))


def t_test(differences: Differences) -> float | None:
    """The two-sided p of Student's paired test. One query gives none."""
    if len(differences) < 2:
        return None
    if not (error := _standard_error(differences)):
        return float(not differences.any())
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def detectable(differences: Differences) -> float | None:
    """The smallest true difference that one test would find with POWER, if queries vary as these do."""
    size, changes = len(differences), np.abs(differences[differences != 0])
    if size < FEWEST or not len(changes):
        return None
    by_spread = (stdtrit(size - 1, 1 - ALPHA / 2) + stdtrit(size - 1, POWER)) * _standard_error(differences)
    return float(max(by_spread, min(FEWEST_EXPECTED, size) * changes.mean() / size))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding in the whole family is at most their level."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for passed, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - passed) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted


def _standard_error(differences: Differences) -> float:
    return float(differences.std(ddof=1)) / sqrt(len(differences))
