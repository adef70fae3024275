"""The server's engine, on one node or a cluster.

Nothing is ever deleted from an index, because a merge could then shift its scores at any moment. An update is
an alias over its parent's indexes, which hides the replaced documents, and over one more with their entries.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from opensearchpy import ConnectionTimeout, NotFoundError, OpenSearch, OpenSearchException, helpers

from core import stalls
from search.engines import collapsing
from search.engines.base import FIELDS, MAX_RESULTS, Entry, Request
from search.errors import SearchFailed, unusable_index
from search.ranking import Match

SEARCH_SECONDS = 15
BUILD_SECONDS = 300
HEALTH_SECONDS = 3
FRAGMENTS_A_RESULT, SPARE_FRAGMENTS = 5, 50  # that are fetched, in the hope that they hold the best k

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


class _TooMany(Exception):
    """The ranking needs more fragments than OpenSearch gives in one reply."""


class OpenSearchEngine:
    def __init__(self, url: str) -> None:
        self.url = url

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        self._write(name, entries, settings.OPENSEARCH_SHARDS)

    def update(self, name: str, parent: str, replaced: Collection[str], entries: Iterable[Entry]) -> None:
        self._write(_layer(name), entries, shards=1)
        with self._client() as client:
            actions = [{"add": {"index": _layer(name), "alias": name}}] + [
                {"add": {"index": part, "alias": name, "filter": _hiding(sorted({*hidden, *replaced}))}}
                for part, hidden in _parts(client, parent).items()
            ]
            client.indices.update_aliases(body={"actions": actions}, request_timeout=BUILD_SECONDS)

    def _write(self, name: str, entries: Iterable[Entry], shards: int) -> None:
        layout = {
            "number_of_shards": shards,
            "auto_expand_replicas": f"0-{settings.OPENSEARCH_REPLICAS}",
            "refresh_interval": -1,
        }
        # A batch whose reply was lost is sent again. It must not overwrite: deleted copies shift scores.
        actions = (
            {"_op_type": "create", "_index": name, "_id": e.fragment_id, "_source": e.json.decode()}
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
            # It will never change, and in one segment it is searched a quarter quicker.
            with suppress(ConnectionTimeout):  # The merge goes on, and changes no score.
                client.indices.forcemerge(index=name, max_num_segments=1, request_timeout=BUILD_SECONDS)
            if client.indices.refresh(index=name, request_timeout=BUILD_SECONDS)["_shards"]["failed"]:
                raise _failed(_("it answered only in part"))

    def count(self, name: str) -> int:
        with self._client() as client:
            return _whole(client.count(index=name))["count"]

    def search(self, name: str, request: Request) -> list[Match]:
        """Lucene skips what cannot reach the top only in a plain query. Collapsing scores every match."""
        if not (request.terms or request.bonus):
            self.count(name)  # A missing index is a failure even so.
            return []
        with suppress(_TooMany):
            first = FRAGMENTS_A_RESULT * request.k + SPARE_FRAGMENTS
            return collapsing.best(partial(self._fetch, name, request), first, request)
        demoting = {"negative": {"term": {"repealed": 1}}, "negative_boost": request.repealed}
        hits = self._hits(
            name,
            query={"boosting": {"positive": _query(request), **demoting}},
            collapse={"field": request.by},
            sort=[{"_score": "desc"}, {request.by: "desc"}, {"fragment": "asc"}],
            size=request.k,
        )
        return [Match(found, score, pk) for score, found, pk in (hit["sort"] for hit in hits)]

    def _fetch(
        self, name: str, request: Request, seen: list[str], size: int
    ) -> tuple[list[float], list[collapsing.Hit]]:
        if size > MAX_RESULTS:
            raise _TooMany
        query, wanted = _query(request), [request.by, "fragment", "repealed"]
        query["bool"]["must_not"] = [{"terms": {request.by: seen}}] if seen else []
        hits = []
        for hit in self._hits(name, query=query, size=size, docvalue_fields=wanted, stored_fields="_none_"):
            [found], [pk], [repealed] = (hit["fields"][field] for field in wanted)
            hits.append((Match(found, hit["_score"], pk), repealed))
        return [match.score for match, _repealed in hits], hits

    def _hits(self, name: str, **body: object) -> list[dict[str, Any]]:
        body |= {"track_total_hits": False, "timeout": f"{SEARCH_SECONDS}s"}
        with self._client() as client:
            return _whole(client.search(index=name, body=body, **_ACROSS_SHARDS))["hits"]["hits"]

    def drop(self, name: str, sparing: Collection[str] = ()) -> None:
        with self._client() as client:
            parts = _parts(client, name)
            shared = {part for spared in sparing for part in _parts(client, spared)}
            if own := {*parts, _layer(name)} - shared:
                client.indices.delete(index=",".join(own), ignore_unavailable=True)
            if kept := parts.keys() & shared:
                client.indices.delete_alias(index=",".join(kept), name=name, ignore=HTTPStatus.NOT_FOUND)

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


def _layer(name: str) -> str:
    return f"{name}-changes"


def _hiding(documents: list[str]) -> dict[str, Any]:
    return {"bool": {"must_not": {"terms": {"document": documents}}}}


def _parts(client: OpenSearch, name: str) -> dict[str, list[str]]:
    """The indexes that a name stands for, each with the documents that it hides there."""
    parts = {}
    for part, held in client.indices.get_alias(index=name, ignore_unavailable=True).items():
        hiding = held["aliases"].get(name, {}).get("filter") or _hiding([])
        parts[part] = hiding["bool"]["must_not"]["terms"]["document"]
    return parts


def _query(request: Request) -> dict[str, Any]:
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
    return {"bool": {"should": should, "filter": required, "minimum_should_match": 1}}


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
