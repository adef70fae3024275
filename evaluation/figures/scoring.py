"""Labels and rankings in, the evaluation JSON out. Pure: no Django."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import fsum
from typing import Any, NamedTuple

from evaluation.figures import measures
from evaluation.figures.measures import Grades, Ranking

type Row = Mapping[str, Any]  # one of the evaluation JSON's `queries`


class Labelled(NamedTuple):
    id: str
    language: str
    query: str
    grades: Grades
    kind: str = ""


def of_evidence(evidence: Sequence[Mapping[str, Any]]) -> list[Labelled]:
    """A release's queries, from its `evidence.json`."""
    return [
        Labelled(
            signed["id"],
            signed["language"],
            signed["query"],
            {entry["code"]: int(entry["verdict"] == "relevant") for entry in signed["verdicts"]},
            signed["kind"],
        )
        for signed in evidence
    ]


def report(
    queries: Sequence[Labelled],
    rankings: Mapping[str, Ranking],
    names: Sequence[str],
    aliases: Mapping[str, str],
    missing: Collection[str],
) -> dict[str, Any]:
    """`aliases` gives each alias its document's code, and `missing` holds the codes that the corpus lacks."""
    rows = []
    for query in queries:
        grades = _by_document(query.grades, aliases)
        ranking = list(dict.fromkeys(aliases.get(code, code) for code in rankings[query.id]))
        wanted = sorted(measures.relevant(grades))
        rows.append(
            {
                "id": query.id,
                "language": query.language,
                "kind": query.kind,
                "query": query.query,
                **scored(ranking, grades, names),
                "relevant": wanted,
                "missing_codes": [code for code in wanted if code in missing],
                "ranking": ranking,
            }
        )
    return {
        **means(rows),
        "intervals": intervals(rows),
        "missing_codes": sorted({code for row in rows for code in row["missing_codes"]}),
        "aliases": dict(sorted(aliases.items())),
        "queries": rows,
    }


def scored(ranking: Ranking, grades: Grades, names: Sequence[str], threshold: int = 1) -> dict[str, Any]:
    return {
        "measures": measures.values(ranking, grades, names, threshold),
        "capped": measures.capped(grades, names, threshold),
    }


def means(rows: Sequence[Row]) -> dict[str, Any]:
    return _summary(rows, lambda columns: [fsum(column) / len(column) for column in columns])


def intervals(rows: Sequence[Row]) -> dict[str, Any]:
    from evaluation.figures import uncertainty  # Importing numpy takes longer than all of a small `score`.

    return _summary(
        rows, lambda columns: [span and list(span) for span in uncertainty.intervals(columns, scale=(0, 1))]
    )


def grouped(rows: Sequence[Row], key: str) -> dict[str, list[Row]]:
    """The rows of each language or kind. A row that has none is in no group."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if row.get(key):
            groups.setdefault(row[key], []).append(row)
    return groups


def _summary(rows: Sequence[Row], of: Callable[[list[list[float]]], Sequence[object]]) -> dict[str, Any]:
    names = list(rows[0]["measures"])

    def figures(group: Sequence[Row]) -> dict[str, object]:
        return dict(zip(names, of([[row["measures"][name] for row in group] for name in names]), strict=True))

    return {
        "overall": figures(rows),
        "by_language": {language: figures(group) for language, group in grouped(rows, "language").items()},
        "by_kind": {kind: figures(group) for kind, group in grouped(rows, "kind").items()},
    }


def _by_document(grades: Grades, aliases: Mapping[str, str]) -> Grades:
    """Two judged codes may turn out to be one document, which then has the higher grade."""
    return {
        aliases.get(code, code): grade for code, grade in sorted(grades.items(), key=lambda pair: pair[1])
    }
