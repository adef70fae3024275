"""BEIR's queries, and other JSON Lines of queries. Its qrels are a table like any other."""

import json
import re
from collections.abc import Iterator

from django.utils.translation import gettext as _

from annotation.exchange import delimited, json_text, rows
from annotation.exchange.released import Released, grade
from annotation.exchange.rows import Remarks, Row
from core.errors import Refused

_ABOUT = ("language", "need", "origin", "kind", "law")


def write_queries(release: Released) -> bytes:
    records = (
        {"_id": query["id"], "text": query["query"], "metadata": {name: query[name] for name in _ABOUT}}
        for query in release.queries
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def write_qrels(release: Released) -> bytes:
    labels = [(query["id"], entry["code"], grade(entry)) for query, entry in release.labels()]
    return delimited.write([("query-id", "corpus-id", "score"), *labels], "\t")


def are_lines(text: str) -> bool:
    """An object on the first line that is a query itself, and no envelope around a list of them."""
    first = re.match(r"\s*+(\{[^\r\n]*)", text)
    try:
        record = json_text.parse(first[1]) if first else {}
    except Refused:
        return False
    return any(isinstance(record.get(key), str) for key in ("text", "query"))


def read(text: str, name: str, remarks: Remarks) -> Iterator[Row]:
    place_of = rows.places(name)
    for number, line in rows.lines(text):
        place = place_of(number)
        try:
            record = json_text.parse(line)
        except Refused as refusal:
            remarks.fault(place, refusal)
            continue
        if not isinstance(record, dict):
            remarks.fault(place, _("it is not an object."))
        elif "title" in record and "query" not in record:
            remarks.fault(name, _("This is a corpus, which holds no queries and no labels."))
            return
        else:
            fields = record["metadata"] | record if isinstance(record.get("metadata"), dict) else record
            codes = fields.get("relevant_document_codes", [])
            listed = [{"code": code} for code in (codes if isinstance(codes, list) else [codes])]
            yield Row(
                place,
                id=remarks.text(place, record, "_id" if "_id" in record else "id"),
                language=remarks.text(place, fields, "language"),
                query=remarks.text(place, record, "query" if "query" in record else "text", required=True),
                need=remarks.text(place, fields, "need"),
                codes=remarks.codes(place, *(remarks.text(place, code, "code") for code in listed)),
            )
