"""One released query under one or more runs: each ranking with its verdicts, and each miss with its texts."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation import shelf
from evaluation import overviews, storing
from evaluation.figures import diagnosis
from evaluation.figures.diagnosis import Answer
from evaluation.models import Run
from evaluation.views import presenting
from search.models import Fragment
from search.reader import Highlighter


def explain(runs: Sequence[Run], signed: Mapping[str, Any]) -> list[dict[str, Any]]:
    """`signed` is the query's entry in the release's evidence."""
    return [_side(run, signed) for run in runs]


def _side(run: Run, signed: Mapping[str, Any]) -> dict[str, Any]:
    report = overviews.of(run)
    if not (row := overviews.query(run, report["worst_first"], signed["id"])):
        return {"run": run}
    answer = storing.answer(run, row)
    entries = {report["aliases"].get(entry["code"], entry["code"]): entry for entry in signed["verdicts"]}
    top = answer.ranking[: diagnosis.CUT]
    shown = [*top, *row["relevant"]]
    editions = shelf.editions(signed["language"], shown)
    fragments = Fragment.objects.select_related("edition").in_bulk([answer.fragments.get(c) for c in shown])

    def document(code: str) -> dict[str, Any]:
        edition = editions.get(code)
        return {
            "code": code,
            "title": shelf.label(edition) if edition else "",
            "fragment": fragments.get(answer.fragments.get(code)),
            "verdict": "relevant" if code in row["relevant"] else "not_relevant" if code in entries else "",
            "ranks": _ranks(code, answer),
        }

    def miss(code: str, cause: str) -> dict[str, Any]:
        missed = document(code)
        found = missed["fragment"] or (document(top[0])["fragment"] if top else None)
        return {
            **missed,
            "cause": presenting.CAUSES[cause],
            "cited": _passage(_cited(code, entries[code]["evidence"]), signed["query"]),
            "found": _passage(found, signed["query"]),
        }

    return {
        "run": run,
        "figures": [(presenting.label(name), row["measures"][name]) for name in presenting.MAIN],
        "milliseconds": answer.milliseconds,
        "top": [document(code) for code in top],
        "misses": [miss(each["code"], each["cause"]) for each in row["misses"]],
    }


def _ranks(code: str, answer: Answer) -> list[tuple[Any, int | None]]:
    return [(presenting.STAGES[stage], rank) for stage, rank in diagnosis.ranks(code, answer).items()]


def _cited(code: str, evidence: Mapping[str, Any] | None) -> Fragment | None:
    if not evidence:
        return None
    of_edition = Fragment.objects.filter(
        edition__document__code=code, edition__checksum=evidence["edition_checksum"]
    )
    return of_edition.select_related("edition").filter(position=evidence["fragment"]).first()


def _passage(fragment: Fragment | None, query: str) -> dict[str, Any] | None:
    if not fragment:
        return None
    return {"fragment": fragment, "text": Highlighter(fragment.edition.language, query).mark(fragment.text)}
