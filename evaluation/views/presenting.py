"""A run or a comparison in the words, tables and charts that both its page and its report show."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from annotation.models import Query
from evaluation import comparing, overviews, runs
from evaluation.figures import charts, diagnosis, measures
from evaluation.models import Run
from search import results

MAIN = ("R@10", "RR@10", "Judged@10")
OTHERS = tuple(name for name in measures.STANDARD if name not in MAIN)
STAGES = {**results.STAGES, diagnosis.FINAL: _("final ranking")}
CAUSES = {
    "not_in_corpus": _("Not in the corpus"),
    "no_text": _("No text in the query's language"),
    "not_found": _("Found by no retriever"),
    "fusion": _("Lost in fusion"),
    "reranker": _("Pushed down by the reranker"),
    "below_k": _("Ranked below 10"),
}
VERDICTS = {
    "better": (_("Better"), "good"),
    "worse": (_("Worse"), "bad"),
    "identical": (_("The same on every query"), ""),
    "no_difference": (_("No difference that matters"), ""),
    "too_few": (_("Too few queries to tell"), "warn"),
}


def label(measure: str) -> str:
    return {"R@10": "Recall@10", "R@100": "Recall@100", "RR@10": "MRR@10"}.get(measure, measure)


def run(shown: Run) -> dict[str, Any]:
    report = overviews.of(shown)
    context = {
        "run": shown,
        "report": report,
        "columns": [label(name) for name in MAIN],
        "causes": [(CAUSES[cause], count) for cause, count in report["causes"]],
        "tried": runs.tried(shown.release),
        "tuned": [shown] if comparing.tuned_here(shown) else [],
    }
    if not shown.complete:
        return context
    depths, stages = report["recall_curves"]["k"], report["recall_curves"]["stages"]
    return context | {
        "main": figures(report, MAIN),
        "others": figures(report, OTHERS),
        "chart": charts.recall_curves(depths, stages),
        "curves": [(stage, STAGES[stage], values) for stage, values in stages.items()],
    }


def queries(shown: Run, index: int) -> list[dict[str, Any]]:
    """One page of a run's queries, the worst first."""
    return [
        {
            **query,
            "figures": [query["measures"][name] for name in MAIN],
            "causes": [(miss["code"], CAUSES[miss["cause"]]) for miss in query["misses"]],
            "capped": MAIN[0] in query["capped"],
        }
        for query in overviews.page(shown, index)
    ]


def figures(report: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """A table of means with their intervals: all queries, each language, each kind."""
    intervals = report["intervals"]
    groups = [(_("All"), len(report["worst_first"]), report["overall"], intervals["overall"])]
    for key, titles in (("language", {}), ("kind", dict(Query.Kind.choices))):
        groups += [
            (titles.get(group, group), report["sizes"][key][group], means, intervals[f"by_{key}"][group])
            for group, means in report[f"by_{key}"].items()
        ]
    return {
        "columns": [label(name) for name in names],
        "rows": [
            (title, size, [(means[name], spans[name]) for name in names])
            for title, size, means, spans in groups
        ],
    }


def comparison(compared: Sequence[Run], charted: str = "RR@10") -> dict[str, Any]:
    outcome, changes = comparing.in_detail(compared, measures.LEADING)
    rivals = [
        {
            "run": rival,
            "rows": list(_differences(cells)),
            "judged": [side.means["overall"]["Judged@10"] for side in (compared[0], rival)],
            **changed[charted],
        }
        for rival, cells, changed in zip(compared[1:], outcome["runs"], changes, strict=True)
    ]
    return {
        "base": compared[0],
        "outcome": outcome,
        "rivals": rivals,
        "charted": label(charted),
        "tried": outcome["systems_tried"],
        "tuned": outcome["tuned_on_these_queries"],
    }


def _differences(cells: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for language, group in {"": cells["overall"], **cells["by_language"]}.items():
        for name, cell in group.items():
            words, tone = VERDICTS[cell["verdict"]]
            yield {**cell, "language": language, "measure": label(name), "words": words, "tone": tone}
