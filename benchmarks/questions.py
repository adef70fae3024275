"""Labelled queries, by the group that they are reported in."""

import csv
import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import pytrec_eval

OWN = Path(__file__).parent / "queries"
SAMPLED = 300

type Rankings = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Labelled:
    id: str
    language: str
    query: str
    relevant: list[str]


def on_acts(path: Path) -> dict[str, list[Labelled]]:
    groups = defaultdict(list)
    for record in map(json.loads, path.read_text().splitlines()):
        group = record["language"] if record["kind"] == "question" else record["kind"]
        query_id = f"{path.stem}.{record['id']}"
        groups[group].append(
            Labelled(query_id, record["language"], record["query"], record["relevant_articles"])
        )
    return groups


def beir(folder: Path, language: str) -> list[Labelled]:
    """A seeded sample, where the set is large."""
    relevant = defaultdict(list)
    with (folder / "qrels.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            relevant[row["query-id"]].append(row["corpus-id"])
    records = [json.loads(line) for line in (folder / "queries.jsonl").read_text().splitlines()]
    sample = random.Random(0).sample(records, min(SAMPLED, len(records)))
    return [Labelled(record["_id"], language, record["text"], relevant[record["_id"]]) for record in sample]


def mean(measure: str, queries: Sequence[Labelled], rankings: Rankings) -> float:
    """By trec_eval, over the top 10. A query with no results scores 0."""
    qrels = {query.id: dict.fromkeys(query.relevant, 1) for query in queries}
    run = {
        key: {found: -float(rank) for rank, found in enumerate(rankings.get(key, ())[:10])} for key in qrels
    }
    values = pytrec_eval.RelevanceEvaluator(qrels, {measure}).evaluate(run)
    return fmean(values.get(key, {}).get(measure, 0) for key in qrels)
