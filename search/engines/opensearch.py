"""The server's engine, on one node or a cluster."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from opensearchpy import NotFoundError, OpenSearch, OpenSearchException, helpers

from core import stalls
from search.engines.base import FIELDS, Entry, Request
from search.errors import SearchFailed, unusable_index
from search.ranking import Match

SEARCH_SECONDS = 15
BUILD_SECONDS = 300
HEALTH_SECONDS = 3

# With no deletions, term statistics are then the whole corpus's, as in tantivy, however many shards hold it.
_ACROSS_SHARDS = {"search_type": "dfs_query_then_fetch", "allow_partial_search_results": "false"}
_TOKENS = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
_MAPPINGS = {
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
}


class OpenSearchEngine:
    def __init__(self, url: str) -> None:
        self.url = url

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        layout = {
            "number_of_shards": settings.OPENSEARCH_SHARDS,
            "auto_expand_replicas": f"0-{settings.OPENSEARCH_REPLICAS}",
            "refresh_interval": -1,
        }
        # A batch whose reply was lost is sent again. It must not overwrite: deleted copies shift scores.
        actions = (
            {"_op_type": "create", "_index": name, "_id": e.fragment_id, "_source": e.source()}
            for e in entries
        )
        with self._client() as client:
            body = {"settings": layout, "mappings": _MAPPINGS}
            client.indices.create(index=name, body=body, request_timeout=BUILD_SECONDS)
            for _stored, item in helpers.streaming_bulk(
                client,
                actions,
                max_retries=6,  # for items that a busy node rejects; a minute in all
                initial_backoff=1,
                raise_on_error=False,
                yield_ok=False,
                request_timeout=BUILD_SECONDS,
            ):
                if item["create"]["status"] != HTTPStatus.CONFLICT:
                    raise _failed(item["create"].get("error"))
            if client.indices.refresh(index=name, request_timeout=BUILD_SECONDS)["_shards"]["failed"]:
                raise _failed(_("it answered only in part"))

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
            reply = _whole(client.search(index=name, body=body, **_ACROSS_SHARDS))
        keys = (hit["sort"] for hit in reply["hits"]["hits"])
        return [Match(found, score, fragment_id) for score, found, fragment_id in keys]

    def drop(self, name: str) -> None:
        with self._client() as client:
            client.indices.delete(index=name, ignore_unavailable=True)

    def disks(self) -> list[tuple[int, int]]:
        """The free and the total bytes of each node that holds data."""
        with self._client() as client:
            rows = client.cat.allocation(format="json", bytes="b", request_timeout=HEALTH_SECONDS)
        return [(int(row["disk.avail"]), int(row["disk.total"])) for row in rows if row["disk.total"]]

    def nodes(self) -> dict[str, bool]:
        """Whether each configured address answers. The addresses come without their passwords."""
        answers = {}
        for node, _options in _connect(self.url).transport.connection_pool.connection_opts:
            try:
                answers[node.host] = bool(node.perform_request("HEAD", "/", timeout=HEALTH_SECONDS))
            except OpenSearchException:
                answers[node.host] = False
        return answers

    @contextmanager
    def _client(self) -> Iterator[OpenSearch]:
        try:
            with stalls.watched():
                yield _connect(self.url)
        except stalls.Stalled as error:
            raise _failed(_("earlier requests are still waiting for it")) from error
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
    """Requests go round the nodes. One that fails is passed over for a while, and the next is asked."""
    nodes = url.replace(",", " ").split()
    return OpenSearch(
        nodes,
        timeout=SEARCH_SECONDS + 5,
        max_retries=len(nodes),
        retry_on_timeout=len(nodes) > 1,
        pool_maxsize=10,
    )


def _whole(reply: dict[str, Any]) -> dict[str, Any]:
    """A partial answer comes with HTTP 200, and a shard that is gone is not always counted as failed."""
    shards = reply["_shards"]
    lost = shards["failed"] or shards["successful"] < shards["total"]
    if lost or reply.get("timed_out") or reply.get("terminated_early"):
        raise _failed(_("it answered only in part"))
    return reply


def _failed(reason: object) -> SearchFailed:
    message = _("OpenSearch failed: %(reason)s. Check the server that OPENSEARCH_URL names, then try again.")
    return SearchFailed(message % {"reason": reason})
