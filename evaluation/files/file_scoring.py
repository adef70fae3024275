"""What `taraza score` and `taraza compare` share: their options, and a run file's evaluation JSON."""

import argparse
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from core.errors import Refused
from core.files import read_file
from evaluation.figures import measures, scoring
from evaluation.figures.measures import Grades
from evaluation.files import trec_files

_SLOT = re.compile(r"([a-z]{2,3})-[0-9]+")


def parser(command: str, description: str, names: Sequence[str]) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(f"taraza {command}", description=description)
    options.add_argument("qrels", metavar="QRELS", type=Path, help="judgments, in TREC's or BEIR's format")
    options.add_argument(
        "--measures", metavar="R@10,RR@10", type=_names, default=names, help=f"default: {','.join(names)}"
    )
    options.add_argument(
        "--threshold", metavar="N", type=_threshold, default=1, help="the lowest relevant grade (default: 1)"
    )
    options.add_argument("--format", choices=["table", "json"], default="table")
    return options


def evaluate(
    qrels_path: Path, runs: Sequence[Path], names: Sequence[str], threshold: int
) -> list[dict[str, Any]]:
    """Each run's evaluation JSON. A refusal has the problems of all the files, and warnings go to stderr."""
    problems, qrels, reports = [], {}, []
    try:
        qrels = trec_files.read_qrels(read_file(qrels_path), str(qrels_path))
    except Refused as refusal:
        problems += refusal.problems
    for path in runs:
        try:
            found = trec_files.rankings(read_file(path), str(path))
            if qrels:
                reports.append(_report(qrels, found, str(path), names, threshold))
            else:
                dict(found)  # Only its problems are wanted.
        except Refused as refusal:
            problems += refusal.problems
    if problems:
        raise Refused(*problems)
    if empty := [query for query, grades in qrels.items() if max(grades.values()) < threshold]:
        _warn(qrels_path, f"These queries count, though no grade reaches {threshold}", empty)
    return reports


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)


def _report(
    qrels: Mapping[str, Grades],
    found: Iterable[tuple[str, list[str]]],
    name: str,
    names: Sequence[str],
    threshold: int,
) -> dict[str, Any]:
    answered, scored, any_judged = set(), {}, False
    for query, ranking in found:
        answered.add(query)
        if query in qrels:
            scored[query] = scoring.scored(ranking, qrels[query], names, threshold)
            any_judged = any_judged or not qrels[query].keys().isdisjoint(ranking)
    trec_files.require_match(qrels, answered, name)
    if lost := qrels.keys() - answered:
        _warn(name, "These judged queries have no results, and score 0", lost)
    if extra := answered - qrels.keys():
        _warn(name, "These queries have no judgments, and are left out", extra)
    if not any_judged:
        judged = {code for grades in qrels.values() for code in grades}
        _warn(name, "None of its results is judged. Check that it writes ids as the judgments do", judged)

    rows = [
        {"id": query, **(scored.get(query) or scoring.scored([], qrels[query], names, threshold))}
        for query in sorted(qrels)
    ]
    if all(_SLOT.fullmatch(query) for query in qrels):
        rows = [{"id": row["id"], "language": row["id"].partition("-")[0], **row} for row in rows]
    return {**filled(scoring.means(rows)), "threshold": threshold, "queries": rows}


def filled(summary: Mapping[str, Any]) -> dict[str, Any]:
    """Files give no kinds of query, and languages only in their ids."""
    return {key: groups for key, groups in summary.items() if groups}


def _warn(file: object, warning: str, ids: Iterable[str]) -> None:
    print(f"{file}: {warning}: {trec_files.examples(list(ids))}.", file=sys.stderr)


def _names(text: str) -> list[str]:
    return measures.canonical(text.replace(",", " ").split() or [text])


def _threshold(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
