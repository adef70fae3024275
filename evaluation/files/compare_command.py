"""`taraza compare`: how run files differ from the first, and how sure that is. Pure: no Django."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from core.canonical import readable_json
from evaluation.figures import comparison, measures
from evaluation.figures.comparison import Difference
from evaluation.files import file_scoring

VERDICTS = {
    "better": "better",
    "worse": "worse",
    "identical": "the same on every query",
    "no_difference": "no difference that matters",
    "too_few": "too few queries to tell",
}
HEADING = "Measure|Queries|Base|Run|Difference|95% interval|p|p (t)|p (Holm)|W/T/L|Detectable|Verdict"


def main(argv: list[str]) -> None:
    parser = file_scoring.parser(
        "compare", "Compare run files with the first, with no store.", measures.LEADING
    )
    parser.add_argument("base", metavar="RUN", type=Path, help="the base, in TREC's format")
    parser.add_argument("others", metavar="RUN", type=Path, nargs="+", help="runs to compare with it")
    options = parser.parse_args(argv)
    paths = [options.base, *options.others]
    reports = file_scoring.evaluate(options.qrels, paths, options.measures, options.threshold)
    result = comparison.compare(list(zip(map(str, paths), reports, strict=True)), options.measures)
    if options.format == "json":
        print(readable_json(result), end="")
    else:
        print(*_paragraphs(result), sep="\n\n")


def _paragraphs(result: Mapping[str, Any]) -> Iterator[str]:
    cells = []
    for run in result["runs"]:
        groups = [("all", run["overall"]), *run["by_language"].items()]
        rows = [(name, group, figures[name]) for name in run["overall"] for group, figures in groups]
        cells += [cell for _, _, cell in rows]
        table = file_scoring.table([HEADING.split("|"), *(_row(*row) for row in rows)])
        yield f"{run['name']} against {result['base']}\n{table}"

    families = result["families"]
    apart = (
        f", and apart from those the {families['by_language']} by language" if families["by_language"] else ""
    )
    notes = [
        "p is the paired randomisation test's. W/T/L counts the queries that the run wins, ties and loses.",
        f"Better or worse needs p (Holm) below {result['alpha']}, which allows for the "
        f"{families['overall']} test(s) over all queries{apart}.",
        "Detectable is the smallest true difference that one test on these queries would find 4 times in 5.",
    ]
    if any(cell["verdict"] == "no_difference" for cell in cells):
        notes.append(f"No difference that matters: the interval lies within ±{result['margin']}.")
    if any(cell["borderline"] for cell in cells):
        notes.append(
            "* Borderline: the interval and the test disagree about 0. The verdict follows the test, "
            "which allows for the number of comparisons; the interval does not."
        )
    yield "\n".join(notes)


def _row(name: str, group: str, cell: Difference) -> list[str]:
    return [
        name,
        f"{group} ({cell['wins'] + cell['ties'] + cell['losses']})",
        f"{cell['base']:.4f}",
        f"{cell['mean']:.4f}",
        f"{cell['difference']:+.4f}",
        "[{:+.4f}, {:+.4f}]".format(*cell["interval"]) + "*" * cell["borderline"]
        if cell["interval"]
        else "-",
        *(_p(cell[key]) for key in ("p_randomisation", "p_t", "p_holm")),
        f"{cell['wins']}/{cell['ties']}/{cell['losses']}",
        "-" if cell["detectable"] is None else f"{cell['detectable']:.4f}",
        VERDICTS[cell["verdict"]],
    ]


def _p(p: float | None) -> str:
    return "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"
