"""Runs over the same queries in, their differences from the first and a verdict on each out. No Django."""

from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import Any

import numpy as np

from core.errors import Refused
from evaluation.figures import measures, scoring, significance, uncertainty
from evaluation.figures.scoring import Row
from evaluation.figures.uncertainty import ALPHA, SEED

MARGIN = 0.02  # A smaller difference does not matter. It is also the gate's default tolerance.
ENOUGH = 20  # Fewer queries than this rule nothing out, however alike they are.

type Difference = dict[str, Any]


def compare(
    runs: Sequence[tuple[str, Mapping[str, Any]]], names: Sequence[str] = measures.LEADING
) -> dict[str, Any]:
    """Each run is a name and its evaluation JSON; the first is the base.

    Holm's correction has two families, whose sizes are in `families`: every run's every measure overall,
    and every run's every measure in every language.
    """
    if len(runs) < 2:
        raise Refused("A comparison needs two runs or more.")
    if problems := list(_mismatches(runs, names)):
        raise Refused(*problems)
    base = runs[0][1]["queries"]
    by_id = [{row["id"]: row["measures"] for row in report["queries"]} for _, report in runs]
    overall = _differences(base, by_id, names)
    languages = {
        language: _differences(rows, by_id, names)
        for language, rows in scoring.grouped(base, "language").items()
    }
    families = {
        "overall": [cell for run in overall for cell in run.values()],
        "by_language": [cell for group in languages.values() for run in group for cell in run.values()],
    }
    for family in families.values():
        for cell, p in zip(family, significance.holm([c["p_randomisation"] for c in family]), strict=True):
            cell["p_holm"] = p
            cell.update(_verdict(cell))
    return {
        "base": runs[0][0],
        "queries": len(base),
        "alpha": ALPHA,
        "seed": SEED,
        "margin": MARGIN,
        "families": {name: len(family) for name, family in families.items()},
        "runs": [
            {
                "name": name,
                "overall": overall[index],
                "by_language": {language: group[index] for language, group in languages.items()},
            }
            for index, (name, _) in enumerate(runs[1:])
        ],
    }


def _mismatches(runs: Sequence[tuple[str, Mapping[str, Any]]], names: Sequence[str]) -> Iterator[str]:
    ids = {row["id"] for row in runs[0][1]["queries"]}
    for name, report in runs:
        if odd := ids ^ {row["id"] for row in report["queries"]}:
            yield f"{name} and {runs[0][0]} were not scored on the same queries: only one has {min(odd)}."
        for measure in names:
            if not all(measure in row["measures"] for row in report["queries"]):
                yield f"{name} was not scored on {measure}."


def _differences(
    rows: Sequence[Row], by_id: Sequence[Mapping[str, Mapping[str, float]]], names: Sequence[str]
) -> list[dict[str, Difference]]:
    """For each run but the base, each measure's difference over these queries."""
    ids = sorted(row["id"] for row in rows)  # The order of a file must not change a p-value.
    values = np.array([[[run[query][name] for query in ids] for name in names] for run in by_id], dtype=float)
    samples = (values[1:] - values[0]).reshape(-1, len(ids))
    samples[np.abs(samples) < 1e-12] = 0  # Equal values that were reached by different sums.
    tested = zip(samples, uncertainty.intervals(samples), significance.randomisation(samples), strict=True)
    return [
        {
            name: _difference(base, own, *next(tested))
            for name, base, own in zip(names, values[0], run, strict=True)
        }
        for run in values[1:]
    ]


def _difference(
    base: Sequence[float],
    own: Sequence[float],
    differences: significance.Differences,
    interval: uncertainty.Interval | None,
    p: float,
) -> Difference:
    return {
        "base": fsum(base) / len(base),
        "mean": fsum(own) / len(own),
        "difference": fsum(differences) / len(differences),
        "interval": interval and list(interval),
        "p_randomisation": p,
        "p_t": significance.t_test(differences),
        "wins": int((differences > 0).sum()),
        "ties": int((differences == 0).sum()),
        "losses": int((differences < 0).sum()),
        "detectable": significance.detectable(differences),
    }


def _verdict(cell: Difference) -> dict[str, Any]:
    """The corrected test decides. `borderline` says that the interval, which is not corrected, disagrees."""
    low, high = cell["interval"] or (-1, 1)
    apart, significant = low > 0 or high < 0, cell["p_holm"] < ALPHA
    if not cell["wins"] and not cell["losses"]:
        verdict = "identical"
    elif significant:
        verdict = "better" if cell["difference"] > 0 else "worse"
    elif max(-low, high) < MARGIN and cell["wins"] + cell["ties"] + cell["losses"] >= ENOUGH:
        verdict = "no_difference"
    else:
        verdict = "too_few"
    return {"verdict": verdict, "borderline": apart != significant}
