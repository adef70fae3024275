"""The server's engine."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from opensearchpy import NotFoundError, OpenSearch, OpenSearchException, helpers

from search.engines.base import FIELDS, Entry, Request
from search.errors import SearchFailed, unusable_index
from search.ranking import Match

SEARCH_SECONDS = 15
BUILD_SECONDS = 300

_TOKENS = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
_INDEX = {
    # With one shard, and no deletions, term statistics are the whole corpus's, as they are in tantivy.
    "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1", "refresh_interval": -1},
    "mappings": {
        "dynamic": "strict",
        "_source": {"enabled": False},
        "properties": {
            "fragment": {"type": "long"},
            "document": {"type": "keyword"},
            "article": {"type": "keyword"},
            "facets": {"type": "keyword", "doc_values": False},
            "adopted": {"type": "integer"},
            "repealed": {"type": "byte"},
            **dict.fromkeys(FIELDS, _TOKENS),
        },
    },
}


class OpenSearchEngine:
    def __init__(self, url: str) -> None:
        self.url = url

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        actions = ({"_index": name, "_id": e.fragment_id, "_source": e.source()} for e in entries)
        with self._client() as client:
            client.indices.create(index=name, body=_INDEX, request_timeout=BUILD_SECONDS)
            for stored, item in helpers.streaming_bulk(
                client,
                actions,
                max_retries=5,
                raise_on_error=False,
                yield_ok=False,
                request_timeout=BUILD_SECONDS,
            ):
                if not stored:
                    raise _failed(item["index"].get("error"))
            _whole(client.indices.refresh(index=name, request_timeout=BUILD_SECONDS))

    def count(self, name: str) -> int:
        with self._client() as client:
            return _whole(client.count(index=name))["count"]

    def search(self, name: str, request: Request) -> list[Match]:
        body = {
            "query": _query(request),
            "collapse": {"field": request.by},
            "sort": [{"_score": "desc"}, {request.by: "desc"}, {"fragment": "asc"}],
            "size": request.k,
            "track_total_hits": False,
            "timeout": f"{SEARCH_SECONDS}s",
        }
        with self._client() as client:
            reply = _whole(client.search(index=name, body=body, allow_partial_search_results=False))
        keys = (hit["sort"] for hit in reply["hits"]["hits"])
        return [Match(found, score, fragment_id) for score, found, fragment_id in keys]

    def drop(self, name: str) -> None:
        with self._client() as client:
            client.indices.delete(index=name, ignore_unavailable=True)

    @contextmanager
    def _client(self) -> Iterator[OpenSearch]:
        try:
            yield _connect(self.url)
        except NotFoundError as error:
            raise unusable_index(_("The search index is missing.")) from error
        except OpenSearchException as error:
            raise _failed(error) from error


def _query(request: Request) -> dict[str, Any]:
    if not (request.terms or request.bonus):
        return {"match_none": {}}
    should: list[dict[str, Any]] = [
        {"term": {field: {"value": token, "boost": weight}}}
        for (field, token), weight in request.terms.items()
    ]
    should += [
        {"constant_score": {"filter": {"term": {"document": code}}, "boost": bonus}}
        for code, bonus in request.bonus.items()
    ]
    required: list[dict[str, Any]] = [{"term": {"facets": facet}} for facet in request.facets()]
    if days := request.days():
        required.append({"range": {"adopted": {"gte": days[0], "lte": days[1]}}})
    return {
        "boosting": {
            "positive": {"bool": {"should": should, "filter": required, "minimum_should_match": 1}},
            "negative": {"term": {"repealed": 1}},
            "negative_boost": request.repealed,
        }
    }


@cache
def _connect(url: str) -> OpenSearch:
    return OpenSearch(url, timeout=SEARCH_SECONDS + 5, max_retries=1, pool_maxsize=10)


def _whole(reply: dict[str, Any]) -> dict[str, Any]:
    """A partial answer comes with HTTP 200."""
    if reply.get("timed_out") or reply.get("terminated_early") or reply["_shards"]["failed"]:
        raise _failed(_("it answered only in part"))
    return reply


def _failed(reason: object) -> SearchFailed:
    message = _("OpenSearch failed: %(reason)s. Check the server that OPENSEARCH_URL names, then try again.")
    return SearchFailed(message % {"reason": reason})
