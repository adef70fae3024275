"""Choosing fusion settings from stage rankings, and estimating by cross-validation what that gains. Pure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from evaluation.figures import measures, uncertainty
from search import fusion
from search.ranking import Match

CONSTANTS = (1, 5, 10, 20, 40, 60, 100)
WEIGHTS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3)
FOLDS, REPEATS, SEED = 5, 20, 0
FEWEST = 2 * FOLDS  # queries


@dataclass(frozen=True)
class Case:
    language: str
    setting: str  # the name of the weight that this query's fusion takes
    stages: Mapping[str, Sequence[str]]
    relevant: Sequence[str]


def fit(
    cases: Sequence[Case], config: Mapping[str, Any], measure: str, progress: Callable[[int, int], None]
) -> dict[str, Any]:
    """The settings chosen on all queries, and the gain on queries that the same choice had not seen."""
    names = sorted({case.setting for case in cases})
    constants = _nearest_first(config["fusion_k"], CONSTANTS)
    # A language that the system has no weight for is fused one to one, and stays so.
    weights = {n: _nearest_first(config[n], WEIGHTS) if n in config else [fusion.EQUAL] for n in names}
    table = np.full((len(cases), len(constants), len(WEIGHTS) + 1), -1.0)
    for row, case in enumerate(cases):
        stages = {stage: [Match(code, 0, None) for code in codes] for stage, codes in case.stages.items()}
        grades = dict.fromkeys(case.relevant, 1)
        for (i, k), (j, weight) in product(enumerate(constants), enumerate(weights[case.setting])):
            fused = fusion.of_retrievers(stages["lexical"], stages["dense"], weight, k)
            ranking = list(dict.fromkeys(match.id for match in (*stages["named"], *fused)))
            table[row, i, j] = measures.values(ranking, grades, [measure])[measure]
        progress(row + 1, len(cases))
    groups = np.array([names.index(case.setting) for case in cases])

    gains = _held_out(table, groups) - table[:, 0, 0]
    constant, chosen = _best(table, groups, len(names))
    by_language: dict[str, list[float]] = {}
    for case, gain in zip(cases, gains.tolist(), strict=True):
        by_language.setdefault(case.language, []).append(gain)
    return {
        "settings": {
            "fusion_k": constants[constant],
            **{name: weights[name][j] for name, j in zip(names, chosen, strict=True) if name in config},
        },
        "overall": _gain(gains.tolist()),
        "by_language": {language: _gain(its) for language, its in by_language.items()},
    }


def _nearest_first(present: float, grid: Sequence[float]) -> list[float]:
    """Among equals the first wins, so a setting moves only as far as the queries ask."""
    return sorted({present, *grid}, key=lambda value: (abs(value - present), value))


def _best(table: np.ndarray, groups: np.ndarray, count: int) -> tuple[int, np.ndarray]:
    """The index of the best constant, and under it that of each group's best weight."""
    sums = np.array([table[groups == group].sum(axis=0) for group in range(count)]).round(9)
    constant = int(sums.max(axis=2).sum(axis=0).round(9).argmax())
    return constant, sums[:, constant].argmax(axis=1)


def _held_out(table: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each query's value under settings chosen without it, averaged over several ways to cut the folds."""
    random, values = np.random.default_rng(SEED), np.zeros(len(table))
    for _ in range(REPEATS):
        dealt = np.lexsort((random.random(len(table)), groups))  # Each fold gets its share of each group.
        for fold in range(FOLDS):
            held = dealt[fold::FOLDS]
            seen = np.setdiff1d(dealt, held)
            constant, chosen = _best(table[seen], groups[seen], groups.max() + 1)
            values[held] += table[held, constant, chosen[groups[held]]]
    return values / REPEATS


def _gain(gains: Sequence[float]) -> dict[str, Any]:
    rounded = [round(gain, 9) for gain in gains]
    return {"gain": fmean(rounded), "interval": uncertainty.interval(rounded), "queries": len(gains)}
