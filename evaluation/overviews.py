"""A run's evaluation JSON cut into what one page needs, so that a page takes the same time for any set."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from core import derived
from evaluation import storing
from evaluation.figures import measures
from evaluation.models import Run

PAGE = 50  # queries


def of(run: Run) -> dict[str, Any]:
    """The JSON less its queries, with counts over them and their ids, the worst first."""
    return derived.get(f"run:{run.pk}") or _cut(run)[f"run:{run.pk}"]


def page(run: Run, index: int) -> list[dict[str, Any]]:
    """The entries of the queries at this page of `worst_first`, counted from 0."""
    key = f"run:{run.pk}:{index}"
    return derived.get(key) or _cut(run).get(key, [])


def query(run: Run, worst_first: Sequence[str], slot: str) -> dict[str, Any] | None:
    if slot not in worst_first:
        return None
    index, place = divmod(worst_first.index(slot), PAGE)
    return page(run, index)[place]


def _cut(run: Run) -> dict[str, Any]:
    report = storing.report(run)
    queries = sorted(
        report.pop("queries"), key=lambda row: [row["measures"][name] for name in measures.LEADING]
    )
    parts: dict[str, Any] = {
        f"run:{run.pk}:{start // PAGE}": queries[start : start + PAGE]
        for start in range(0, len(queries), PAGE)
    }
    parts[f"run:{run.pk}"] = report | {
        "worst_first": [row["id"] for row in queries],
        "sizes": {key: Counter(row[key] for row in queries) for key in ("language", "kind")},
        "causes": Counter(miss["cause"] for row in queries for miss in row["misses"]).most_common(),
        "holes": sum(len(row["unjudged"]) for row in queries),
    }
    derived.keep(parts)
    return parts
