"""Measures of one ranking against one query's labels, as trec_eval defines them. Pure: no Django."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

Ranking = Sequence[str]  # distinct codes, best first
Grades = Mapping[str, int]  # of every judged document; above zero is relevant
Measure = Callable[[Ranking, Grades], float]


def relevant(grades: Grades) -> set[str]:
    return {code for code, grade in grades.items() if grade > 0}


def recall(ranking: Ranking, grades: Grades, k: int) -> float:
    wanted = relevant(grades)
    return len(wanted.intersection(ranking[:k])) / len(wanted) if wanted else 0.0


def reciprocal_rank(ranking: Ranking, grades: Grades, k: int) -> float:
    wanted = relevant(grades)
    return next((1 / rank for rank, code in enumerate(ranking[:k], 1) if code in wanted), 0.0)


def judged(ranking: Ranking, grades: Grades, k: int) -> float:
    """The share of the documents returned, not of k, that have a verdict of either kind."""
    top = ranking[:k]
    return sum(code in grades for code in top) / len(top) if top else 0.0


OF_RELEVANT: dict[str, Measure] = {"R@10": partial(recall, k=10), "RR@10": partial(reciprocal_rank, k=10)}
# Judged@10 means something only where the labels hold the non-relevant verdicts too.
OF_ALL_VERDICTS: dict[str, Measure] = {**OF_RELEVANT, "Judged@10": partial(judged, k=10)}
