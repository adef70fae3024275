"""A file of queries to search for."""

from dataclasses import dataclass
from pathlib import Path

from core import limits
from core.errors import Refused
from search import codes, jsonl

TOO_LONG = f"A query may hold up to {limits.SEARCH_TEXT:,} characters."


@dataclass(frozen=True)
class Query:
    id: str
    text: str
    language: str | None = None


def read(path: Path) -> list[Query]:
    """Records with `id`, `query` and optionally `language`, or BEIR's `_id` and `text`."""
    problems: list[str] = []
    queries = []
    places: dict[str, str] = {}
    for line in jsonl.read(path, problems, arrays=True):
        id_key, text_key = (
            ("_id", "text") if "_id" in line.fields and "id" not in line.fields else ("id", "query")
        )
        query_id = line.text(id_key, required=True)
        if query_id and codes.problem(query_id):
            line.fault(f"`{id_key}` must be one word of at most {codes.MAX_LENGTH} characters.")
        elif query_id and places.setdefault(query_id, line.place) != line.place:
            line.fault(f"The id {query_id} is already used at {places[query_id]}.")
        queries.append(Query(query_id, line.text(text_key, required=True), line.language() or None))
        if len(queries[-1].text) > limits.SEARCH_TEXT:
            line.fault(TOO_LONG)
    if problems:
        raise Refused(*problems)
    return queries
