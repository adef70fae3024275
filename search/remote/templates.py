"""JSON query templates. They are filled after parsing, so no text can change a request's structure."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from django.utils.translation import gettext as _

from core.errors import Refused

TEXT = "%SearchText%"
SIZE = "%Size%"

type Place = tuple[str, ...]  # the keys that lead to a value; lists add none

_BY_FIELD = {
    *("match", "match_phrase", "match_phrase_prefix", "match_bool_prefix"),
    *("term", "terms", "span_term", "prefix", "fuzzy", "neural", "neural_sparse"),
}
_PLAIN = {
    ("multi_match", "query"),
    ("combined_fields", "query"),
    ("more_like_this", "like"),
    ("query_context", "query_text"),  # what a reranking pipeline reads
}
_WITH_OPERATORS = {"query_string", "simple_query_string", "wildcard", "regexp", "script", "wrapper"}


def check(written: str, *, opensearch: bool) -> None:
    """Refuse a template that is not JSON, or in which the text could be more than data.

    An endpoint may pass its body on to OpenSearch, so the clauses with operators get the same rules there.
    """
    try:
        template = json.loads(written)
        json.dumps(template, allow_nan=False, ensure_ascii=False).encode()  # no NaN, no lone surrogate
        places = list(_places(template))
    except (ValueError, RecursionError) as error:
        raise Refused(_("This is not JSON (%(error)s).") % {"error": error}) from error
    if not isinstance(template, dict) or not places:
        raise Refused(_("The template must be a JSON object that holds %(text)s.") % {"text": TEXT})
    message = _("At %(place)s the query's text would not be plain data. Move it to a match, or to params.")
    if unsafe := [
        place
        for place in places
        if TEXT in place[-1] or ((opensearch or _WITH_OPERATORS & set(place)) and not _literal(place))
    ]:
        raise Refused(*(message % {"place": ".".join(place)} for place in unsafe))


def fill(written: str, text: str, size: int) -> dict[str, Any]:
    def filled(value: Any, place: Place) -> Any:
        if isinstance(value, dict):
            return {key: filled(inner, (*place, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [filled(inner, place) for inner in value]
        if not isinstance(value, str):
            return value
        if value == SIZE:
            return size
        return value.replace(SIZE, str(size)).replace(TEXT, (_literal(place) or str)(text))

    return filled(json.loads(written), ())


def _places(value: Any, place: Place = ()) -> Iterator[Place]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from [(*place, key)] if TEXT in key else _places(inner, (*place, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _places(inner, place)
    elif isinstance(value, str) and TEXT in value:
        yield place


def _literal(place: Place) -> Callable[[str], str] | None:
    """How text is made literal at this place of an OpenSearch request. None where no way is known."""
    if place[-2:] in {("query_string", "query"), ("simple_query_string", "query")}:
        return _without_operators
    if "script" in place and "params" in place[place.index("script") :]:
        return str
    # Both {"match": {FIELD: text}} and {"match": {FIELD: {"query": text}}}
    clauses = set(place[-3:-1] if place[-1] in ("query", "value", "query_text") else place[-2:-1])
    if "wildcard" in clauses:
        return lambda text: re.sub(r"[*?\\]", r"\\\g<0>", text)
    return str if (clauses & _BY_FIELD and "regexp" not in clauses) or place[-2:] in _PLAIN else None


def _without_operators(text: str) -> str:
    """`<` and `>` start a range even when escaped, so they become spaces."""
    return re.sub(r"[^\w\s]|\b(?:AND|OR|NOT)\b", r"\\\g<0>", re.sub("[<>]", " ", text))
