"""Labels and rankings in, the evaluation JSON out. Pure: no Django."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from evaluation.measures import Grades, Measure, Ranking, relevant


@dataclass(frozen=True)
class Labelled:
    id: str
    language: str
    query: str
    grades: Grades


def report(
    queries: Sequence[Labelled],
    rankings: Mapping[str, Ranking],
    measures: Mapping[str, Measure],
    aliases: Mapping[str, str],
    missing: Collection[str],
) -> dict[str, Any]:
    """`aliases` gives each alias its document's code, and `missing` holds the codes that the corpus lacks."""
    rows = []
    by_language = defaultdict(list)
    for query in queries:
        grades = _by_document(query.grades, aliases)
        ranking = list(dict.fromkeys(aliases.get(code, code) for code in rankings[query.id]))
        values = {name: measure(ranking, grades) for name, measure in measures.items()}
        wanted = sorted(relevant(grades))
        by_language[query.language].append(values)
        rows.append(
            {
                "id": query.id,
                "language": query.language,
                "query": query.query,
                "measures": values,
                "relevant": wanted,
                "missing_codes": [code for code in wanted if code in missing],
                "ranking": ranking,
            }
        )
    return {
        "overall": _means([values for group in by_language.values() for values in group]),
        "by_language": {language: _means(group) for language, group in by_language.items()},
        "missing_codes": sorted({code for row in rows for code in row["missing_codes"]}),
        "aliases": dict(sorted(aliases.items())),
        "queries": rows,
    }


def _by_document(grades: Grades, aliases: Mapping[str, str]) -> Grades:
    """Two judged codes may turn out to be one document, which then has the higher grade."""
    return {
        aliases.get(code, code): grade for code, grade in sorted(grades.items(), key=lambda pair: pair[1])
    }


def _means(queries: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {name: fmean(values[name] for values in queries) for name in queries[0]}
