"""What searching and importing both need of the team's OpenSearch."""

from typing import Any
from urllib.parse import quote

from search.remote.calls import malformed, pick

# By default a lost shard, or a pattern that matches no index, gives a successful reply.
STRICT = {"allow_partial_search_results": "false", "allow_no_indices": "false"}


def search_address(address: str, index: str) -> str:
    return f"{address.rstrip('/')}/{quote(index, safe='*,')}/_search"


def in_hit(field: str) -> str:
    """The path to one of the index's fields within a hit."""
    return field if field in ("", "_id") else f"_source.{field}"


def hits(reply: Any) -> tuple[list[Any], int]:
    """A reply's hits, and how many were counted in all."""
    found, total = pick(reply, "hits.hits") or [], pick(reply, "hits.total.value")  # A filter drops [].
    if not isinstance(found, list) or type(total) is not int:
        raise malformed("hits")
    return found, total
