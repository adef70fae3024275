"""Reading TREC's qrels and run files. Pure: no Django."""

from array import array
from collections.abc import Collection, Iterator
from math import isnan

from core.errors import Refused


def _lines(content: bytes) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(content.decode("utf-8-sig", "replace").splitlines(), 1):
        if (fields := line.split()) and not fields[0].startswith("#"):
            yield number, fields


def read_qrels(content: bytes, name: str) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    for number, fields in _lines(content):
        try:
            query, _, code, grade = fields
            qrels.setdefault(query, {})[code] = int(grade)
        except ValueError:
            raise Refused(f"{name}, line {number}: expected `query 0 document grade`.") from None
    return qrels


def read_run(content: bytes, name: str) -> dict[str, list[str]]:
    run: dict[str, dict[str, float]] = {}
    for number, fields in _lines(content):
        try:
            query, _, code, _, score, *_ = fields
            if isnan(float(score)):
                raise ValueError
        except ValueError:
            raise Refused(f"{name}, line {number}: expected `query Q0 document rank score tag`.") from None
        if code in run.setdefault(query, {}):
            raise Refused(f"{name}, line {number}: document {code!r} is repeated in query {query!r}.")
        run[query][code] = float(score)
    return {
        query: [
            code for _, code in sorted(zip(array("f", scores.values()), scores, strict=True), reverse=True)
        ]
        for query, scores in run.items()
    }


def require_match(qrels_ids: Collection[str], run_ids: Collection[str], name: str) -> None:
    if set(qrels_ids).isdisjoint(run_ids):
        raise Refused(f"{name}: none of its query ids is in the qrels.")
