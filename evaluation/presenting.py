"""A run or a comparison in the words, tables and charts that both its page and its report show."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from annotation.models import Query
from evaluation import charts, comparing, diagnosis, measures, runs, storing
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
    report = storing.report(shown)
    causes = Counter(miss["cause"] for query in report["queries"] for miss in query["misses"])
    worst_first = sorted(report["queries"], key=lambda query: [query["measures"][name] for name in MAIN[:2]])
    context = {
        "run": shown,
        "report": report,
        "columns": [label(name) for name in MAIN],
        "queries": [
            {
                **query,
                "figures": [query["measures"][name] for name in MAIN],
                "causes": [(miss["code"], CAUSES[miss["cause"]]) for miss in query["misses"]],
                "capped": MAIN[0] in query["capped"],
            }
            for query in worst_first
        ],
        "causes": [(CAUSES[cause], count) for cause, count in causes.most_common()],
        "holes": sum(len(query["unjudged"]) for query in report["queries"]),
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


def figures(report: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """A table of means with their intervals: all queries, each language, each kind."""
    queries, intervals = report["queries"], report["intervals"]
    groups = [(_("All"), len(queries), report["overall"], intervals["overall"])]
    for key, titles in (("language", {}), ("kind", dict(Query.Kind.choices))):
        sizes = Counter(query[key] for query in queries)
        groups += [
            (titles.get(group, group), sizes[group], means, intervals[f"by_{key}"][group])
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
    reports = comparing.reports(compared)
    outcome = comparing.of_reports(compared, reports, measures.LEADING)
    before = {query["id"]: query["measures"][charted] for query in reports[0]["queries"]}
    rivals = []
    for rival, report, cells in zip(compared[1:], reports[1:], outcome["runs"], strict=True):
        pairs = [(query, before[query["id"]], query["measures"][charted]) for query in report["queries"]]
        changed = [(query, was, now, now - was) for query, was, now in pairs if now != was]
        rivals.append(
            {
                "run": rival,
                "rows": list(_differences(cells)),
                "judged": [side["overall"]["Judged@10"] for side in (reports[0], report)],
                "chart": charts.differences({query["id"]: now - was for query, was, now in pairs}),
                "changed": sorted(changed, key=lambda row: row[3]),
            }
        )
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
