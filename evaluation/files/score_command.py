"""`taraza score`: a run file's measures. Pure: no Django."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from core.canonical import readable_json
from evaluation.figures import measures, scoring
from evaluation.files import file_scoring, trec_files


def main(argv: list[str]) -> None:
    parser = file_scoring.parser(
        "score", "Score a run file against judgments, with no store.", measures.STANDARD
    )
    parser.add_argument("run", metavar="RUN", type=Path, help="results, in TREC's format")
    parser.add_argument("--intervals", action="store_true", help="add each mean's 95%% interval")
    parser.add_argument("--by-query", action="store_true", help="add each query to the table")
    options = parser.parse_args(argv)
    [report] = file_scoring.evaluate(options.qrels, [options.run], options.measures, options.threshold)
    if options.intervals:
        report["intervals"] = file_scoring.filled(scoring.intervals(report["queries"]))
    if options.format == "json":
        print(readable_json(report), end="")
    else:
        print(*_paragraphs(report, options.by_query), sep="\n\n")


def _paragraphs(report: Mapping[str, Any], by_query: bool) -> Iterator[str]:
    names, rows, intervals = list(report["overall"]), report["queries"], report.get("intervals", {})
    if by_query:
        values = [[row["id"], *(f"{value:.4f}" for value in row["measures"].values())] for row in rows]
        yield file_scoring.table([["Query", *names], *values])

    columns = [
        ["Measure", *names],
        _column(f"All ({len(rows)})", report["overall"], intervals.get("overall", {})),
    ]
    for language, group in scoring.grouped(rows, "language").items():
        spans = intervals.get("by_language", {}).get(language, {})
        columns.append(_column(f"{language} ({len(group)})", report["by_language"][language], spans))
    yield file_scoring.table(list(zip(*columns, strict=True)))

    notes = [
        f"{name} cannot reach 1 where more documents are relevant: {trec_files.examples(capped)}."
        for name in names
        if (capped := [row["id"] for row in rows if name in row["capped"]])
    ]
    if notes:
        yield "\n".join(notes)


def _column(heading: str, means: Mapping[str, float], intervals: Mapping[str, Any]) -> list[str]:
    spans = {name: " [{:.4f}, {:.4f}]".format(*span) for name, span in intervals.items() if span}
    return [heading, *(f"{mean:.4f}{spans.get(name, '')}" for name, mean in means.items())]
