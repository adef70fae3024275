"""Measures of one ranking against one query's labels, as trec_eval defines them. Pure: no Django."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress, count
from math import log2
from typing import NamedTuple

from core.errors import Refused

type Ranking = Sequence[str]  # distinct codes, best first
type Grades = Mapping[str, int]  # of every judged document; below zero means pooled but never judged

LEADING = ("R@10", "RR@10")
STANDARD = (*LEADING, "Judged@10", "nDCG@10", "P@10", "Success@10", "AP", "Bpref", "R@100")


class Top(NamedTuple):
    """All that a measure needs to know of the first k results. Ranks count from 1."""

    k: int | None
    returned: int
    graded: Mapping[int, int]  # the grade at each rank that has a judged document
    hits: Sequence[int]  # the ranks of the relevant documents
    grades: Sequence[int]  # of all the query's judged documents, highest first
    wanted: int  # how many of those are relevant


def _recall(top: Top) -> float:
    return _share(len(top.hits), top.wanted)


def _precision(top: Top) -> float:
    return _share(len(top.hits), top.k or top.returned)


def _reciprocal_rank(top: Top) -> float:
    return 1 / top.hits[0] if top.hits else 0.0


def _success(top: Top) -> float:
    return float(bool(top.hits))


def _judged(top: Top) -> float:
    """The share of the documents returned, not of k, that have a verdict of either kind."""
    return _share(len(top.graded), top.returned)


def _average_precision(top: Top) -> float:
    return _share(sum(found / rank for found, rank in enumerate(top.hits, 1)), top.wanted)


def _ndcg(top: Top) -> float:
    """The gain is the grade itself, whatever the threshold."""
    return _share(_gain(top.graded.items()), _gain(enumerate(top.grades[: top.k], 1)))


def _bpref(top: Top) -> float:
    """Each relevant document loses for the judged non-relevant ones above it."""
    most = min(top.wanted, len(top.grades) - top.wanted)
    judged = list(top.graded)
    above = (bisect_right(judged, rank) - found for found, rank in enumerate(top.hits, 1))
    return _share(sum(1 - _share(min(wrong, most), most) for wrong in above), top.wanted)


def _gain(graded: Iterable[tuple[int, int]]) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in graded if grade)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


FAMILIES: dict[str, Callable[[Top], float]] = {
    "R": _recall,
    "RR": _reciprocal_rank,
    "P": _precision,
    "nDCG": _ndcg,
    "AP": _average_precision,
    "Bpref": _bpref,
    "Success": _success,
    "Judged": _judged,
}
_OTHER_NAMES = {"recall": "R", "mrr": "RR", "precision": "P", "map": "AP"}
_SPELLINGS = {family.lower(): family for family in FAMILIES} | _OTHER_NAMES
_NAME = re.compile(r"([A-Za-z]+)(?:\(rel=([1-9][0-9]{0,8})\))?(?:@([1-9][0-9]{0,8}))?")


class Measure(NamedTuple):
    family: str
    threshold: int | None
    k: int | None

    def __str__(self) -> str:
        return (
            self.family
            + (f"(rel={self.threshold})" if self.threshold else "")
            + (f"@{self.k}" if self.k else "")
        )


@lru_cache(maxsize=1024)
def parse(name: str) -> Measure:
    if match := _NAME.fullmatch(name):
        family = _SPELLINGS.get(match[1].lower())
        threshold, k = (int(number) if number else None for number in match.group(2, 3))
        if family and not (k and family == "Bpref") and not (threshold and family in ("nDCG", "Judged")):
            return Measure(family, threshold, k)
    raise Refused(
        f"There is no measure {name!r}. The measures are {', '.join(FAMILIES)}; "
        "all but Bpref may have a cut-off, as in R@10."
    )


def canonical(names: Iterable[str]) -> list[str]:
    """Names as people type them (mrr@10), as ir_measures writes them (RR@10) and each once."""
    known, problems = [], []
    for name in names:
        try:
            known.append(str(parse(name)))
        except Refused as refusal:
            problems += refusal.problems
    if problems:
        raise Refused(*problems)
    return list(dict.fromkeys(known))


def values(ranking: Ranking, grades: Grades, names: Iterable[str], threshold: int = 1) -> dict[str, float]:
    """A document is relevant from the grade `threshold` up."""
    measures = {name: parse(name) for name in names}
    judged = {code: grade for code, grade in grades.items() if grade >= 0}
    ordered = sorted(judged.values(), reverse=True)
    cuts = [measure.k or len(ranking) for measure in measures.values()]
    ranks = list(compress(count(1), map(judged.__contains__, ranking[: max(cuts, default=0)])))

    def top(k: int | None, least: int) -> Top:
        returned = min(k or len(ranking), len(ranking))
        graded = {rank: judged[ranking[rank - 1]] for rank in ranks[: bisect_right(ranks, returned)]}
        hits = [rank for rank, grade in graded.items() if grade >= least]
        return Top(k, returned, graded, hits, ordered, bisect_right(ordered, -least, key=int.__neg__))

    return {name: FAMILIES[m.family](top(m.k, m.threshold or threshold)) for name, m in measures.items()}


def relevant(grades: Grades, threshold: int = 1) -> set[str]:
    return {code for code, grade in grades.items() if grade >= threshold}


def capped(grades: Grades, names: Iterable[str], threshold: int = 1) -> list[str]:
    """The recalls that cannot reach 1, because the query has more than k relevant documents."""
    return [
        name
        for name in names
        if (m := parse(name)).family == "R" and m.k and len(relevant(grades, m.threshold or threshold)) > m.k
    ]
