"""Searching and scrolling an index of the team's OpenSearch."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _

from search.errors import SearchFailed
from search.remote.calls import call, failed, malformed, pick

KEEP_ALIVE = "5m"

type Hits = tuple[list[Any], int]  # with how many were counted in all


@dataclass(frozen=True)
class Searchable:
    address: str
    index: str
    pipeline: str = ""
    only: str = ""  # the parts of a reply that are wanted, as `filter_path` takes them

    def search(self, body: dict[str, Any]) -> Hits:
        return _hits(self._start(body))

    def scroll(self, body: dict[str, Any]) -> Generator[Hits]:
        """Every hit of one snapshot, a page at a time."""
        reply = self._start(body | {"track_total_hits": True}, scroll=KEEP_ALIVE)
        try:
            hits, total = _hits(reply)
            read = 0
            while hits:
                yield hits, total
                read += len(hits)
                following = {"scroll": KEEP_ALIVE, "scroll_id": pick(reply, "_scroll_id")}
                reply = self._call("POST", "_search/scroll", following)
                hits, _total = _hits(reply)
            if read != total:
                raise failed(_("it answered only in part") + f" ({read}/{total})")
        finally:
            with suppress(SearchFailed):  # It expires by itself.
                self._call("DELETE", "_search/scroll", {"scroll_id": pick(reply, "_scroll_id")})

    def _start(self, body: dict[str, Any], **parameters: str) -> Any:
        # By default a lost shard, or a pattern that matches no index, gives a successful reply.
        parameters |= {"allow_partial_search_results": "false", "allow_no_indices": "false"}
        path = f"{quote(self.index, safe='*,')}/_search"
        return self._call("POST", path, body, search_pipeline=self.pipeline, **parameters)

    def _call(self, method: str, path: str, body: object, **parameters: str) -> Any:
        given = {name: value for name, value in {**parameters, "filter_path": self.only}.items() if value}
        return call(method, f"{self.address.rstrip('/')}/{path}", given, body)


def in_hit(field: str) -> str:
    """The path to one of the index's fields within a hit."""
    return field if field in ("", "_id") else f"_source.{field}"


def _hits(reply: Any) -> Hits:
    found, total = pick(reply, "hits.hits") or [], pick(reply, "hits.total.value")  # A filter drops [].
    if not isinstance(found, list) or type(total) is not int:
        raise malformed("hits")
    return found, total
