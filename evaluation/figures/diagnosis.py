"""Why a relevant document was missed, and what each stage of a system recalls. Pure: no Django."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, inf
from statistics import fmean
from typing import Any

from evaluation.figures import measures

CUT = 10  # a relevant document below this rank is a miss
CURVE = (1, 2, 3, 5, 10, 20, 30, 50, 100)
RETRIEVERS = ("lexical", "dense")
FINAL = "final"


@dataclass(frozen=True)
class Answer:
    """What a system said to one query. A team's own system and an uploaded run give only the ranking."""

    ranking: list[str]
    milliseconds: float | None = None
    stages: dict[str, list[str]] = field(default_factory=dict)
    fragments: dict[str, int] = field(default_factory=dict)  # by code, from the last stage that had one
    language: str = ""  # the one that the query was read in


def ranks(code: str, answer: Answer) -> dict[str, int | None]:
    """A document's rank at each stage that ranked anything, and in the end."""
    rankings = {stage: ranking for stage, ranking in answer.stages.items() if ranking}
    return {
        stage: ranking.index(code) + 1 if code in ranking else None
        for stage, ranking in {**rankings, FINAL: answer.ranking}.items()
    }


def misses(
    relevant: Sequence[str], answer: Answer, missing: Collection[str], untranslated: Collection[str]
) -> list[dict[str, Any]]:
    return [
        {"code": code, "cause": _cause(at, code in missing, code in untranslated), "ranks": at}
        for code in relevant
        if code not in answer.ranking[:CUT]
        for at in [ranks(code, answer)]
    ]


def _cause(at: Mapping[str, int | None], missing: bool, untranslated: bool) -> str:
    """A stage that had the document in its top and lost it is the cause, whatever the document's language."""
    rank = {stage: at.get(stage) or inf for stage in (*RETRIEVERS, "fused", "reranked")}
    if missing and not any(at.values()):
        return "not_in_corpus"
    if at.get("reranked") and rank["fused"] <= CUT < rank["reranked"]:
        return "reranker"
    if "fused" in at and min(rank[stage] for stage in RETRIEVERS) <= CUT < rank["fused"]:
        return "fusion"
    if untranslated:
        return "no_text"
    return "below_k" if any(at.values()) else "not_found"


def curves(queries: Sequence[tuple[Sequence[str], Answer]]) -> dict[str, list[float]]:
    """Mean recall at each depth of CURVE, for (relevant codes, answer) pairs."""
    names = [f"R@{k}" for k in CURVE]
    stages = [stage for stage in (*RETRIEVERS, "fused") if any(stage in a.stages for _, a in queries)]

    def curve(stage: str) -> list[float]:
        rows = [
            measures.values(
                answer.ranking if stage == FINAL else answer.stages.get(stage, []),
                dict.fromkeys(relevant, 1),
                names,
            )
            for relevant, answer in queries
        ]
        return [fmean(row[name] for row in rows) for name in names]

    return {stage: curve(stage) for stage in (*stages, FINAL)}


def latency(answers: Collection[Answer]) -> dict[str, float] | None:
    """Milliseconds a query, by nearest rank."""
    times = sorted(answer.milliseconds for answer in answers if answer.milliseconds is not None)
    shares = {"median": 0.5, "p95": 0.95, "max": 1}
    return {name: times[ceil(share * len(times)) - 1] for name, share in shares.items()} if times else None
