"""Quepid's book, and its two CSV files, which are read as tables like any other."""

from collections.abc import Iterator
from typing import Any

from annotation.exchange import delimited
from annotation.exchange.delimited import guarded
from annotation.exchange.released import Released, grade
from annotation.exchange.rows import UNRATED, Remarks, Row
from core.canonical import readable_json

PAIRS = "query_doc_pairs"


def write_ratings(release: Released) -> bytes:
    labels = [(guarded(q["query"]), guarded(entry["code"]), grade(entry)) for q, entry in release.labels()]
    return delimited.write([("query", "docid", "rating"), *labels])


def write_needs(release: Released) -> bytes:
    needs = [(guarded(query["query"]), guarded(query["need"])) for query in release.queries]
    return delimited.write([("query", "information_need"), *needs])


def write_book(release: Released) -> bytes:
    """No judgement has a `user_email`: Quepid refuses an address that is not one of its users'."""
    pairs = [
        {
            "query_text": query["query"],
            "doc_id": entry["code"],
            "information_need": query["need"],
            "options": {"slot": query["id"]},
            "judgements": [{"rating": grade(entry), "unrateable": False}],
        }
        for query, entry in release.labels()
    ]
    return readable_json({"name": release.name, "scale": [0, 1], PAIRS: pairs}).encode()


def read_book(book: Any, name: str, remarks: Remarks) -> Iterator[Row]:
    """A document counts by its highest rating, since two people here will judge it again."""
    for place, pair in remarks.objects(name, book, PAIRS):
        judgements = remarks.objects(place, pair, "judgements") if pair.get("judgements") else []
        grades = [remarks.grade(at, one.get("rating")) for at, one in judgements if not one.get("unrateable")]
        options = pair.get("options")
        yield Row(
            place,
            id=remarks.text(place, options, "slot") if isinstance(options, dict) else "",
            query=remarks.text(place, pair, "query_text", required=True),
            need=remarks.text(place, pair, "information_need"),
            codes=remarks.codes(place, remarks.text(place, pair, "doc_id")),
            grade=max(grades, default=UNRATED),
        )
