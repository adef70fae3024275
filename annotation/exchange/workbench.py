"""OpenSearch's Search Relevance Workbench: the bodies of its calls that store a query set and judgments."""

from collections.abc import Iterator
from typing import Any

from annotation.exchange.released import Released, grade
from annotation.exchange.rows import Remarks, Row
from core.canonical import readable_json

QUERIES, JUDGMENTS = "querySetQueries", "judgmentRatings"


def write_queries(release: Released) -> bytes:
    queries = [{"queryText": query["query"]} for query in release.queries]
    return _body(release, {"sampling": "manual", QUERIES: queries})


def write_judgments(release: Released) -> bytes:
    judgments = [
        {
            "query": query["query"],
            "ratings": [{"docId": v["code"], "rating": f"{grade(v):.1f}"} for v in query["verdicts"]],
        }
        for query in release.queries
    ]
    return _body(release, {"type": "IMPORT_JUDGMENT", JUDGMENTS: judgments})


def read_queries(body: Any, name: str, remarks: Remarks) -> Iterator[Row]:
    for place, query in remarks.objects(name, body, QUERIES):
        yield Row(place, query=remarks.text(place, query, "queryText", required=True))


def read_judgments(body: Any, name: str, remarks: Remarks) -> Iterator[Row]:
    for place, judged in remarks.objects(name, body, JUDGMENTS):
        query = remarks.text(place, judged, "query", required=True)
        yield Row(place, query=query)
        for at, rating in remarks.objects(place, judged, "ratings"):
            codes = remarks.codes(at, remarks.text(at, rating, "docId"))
            yield Row(at, query=query, codes=codes, grade=remarks.grade(at, rating.get("rating")))


def _body(release: Released, content: dict[str, Any]) -> bytes:
    return readable_json({"name": release.name, "description": "A release of Taraza", **content}).encode()
