"""The embedded engine. Each index is a folder that is written once, so any process may keep it open."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from heapq import heappop, heappush
from math import isclose
from pathlib import Path

from django.utils.translation import gettext as _
from tantivy import Document, FieldType, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from search.engines.base import FIELDS, Entry, Request
from search.errors import unusable_index
from search.ranking import Match

WRITER_MEMORY = 128_000_000
FIRST_ROUND = {
    "article": 4,
    "document": 30,
}  # fragments fetched for each result; a second round costs as much
# Lucene leaves the constant k1 + 1 out of BM25. Without it here too, the engines give the same scores.
SCALE = 2.2
# Terms are summed in an order that differs between fragments, so equal scores differ in the last bits.
ROUNDING = 1e-6


class TantivyEngine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        schema = SchemaBuilder().add_integer_field("fragment", stored=True)
        schema.add_integer_field("repealed", stored=True).add_integer_field(
            "adopted", indexed=True, fast=True
        )
        schema.add_text_field("facets", tokenizer_name="raw", index_option="basic")
        for unit in ("document", "article"):
            schema.add_text_field(unit, stored=True, tokenizer_name="raw", index_option="basic")
        for field in FIELDS:
            schema.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        with _failures():
            (self.folder / name).mkdir(parents=True)
            index = Index(schema.build(), str(self.folder / name))
            writer = index.writer(WRITER_MEMORY, num_threads=1)
            for entry in entries:
                writer.add_document(Document.from_dict(entry.source(), index.schema))
            writer.commit()
            writer.wait_merging_threads()

    def count(self, name: str) -> int:
        return self._index(name).searcher().num_docs

    def search(self, name: str, request: Request) -> list[Match]:
        index, k = self._index(name), request.k
        best: dict[str, Match] = {}
        cut = 0.0
        with _failures():
            for match in _fragments(index.searcher(), _query(index.schema, request), request):
                if match.score < cut:
                    break
                best.setdefault(match.id, match)
                if len(best) == k and not cut:
                    cut = match.score
        return sorted(best.values(), key=lambda match: (match.score, match.id), reverse=True)[:k]

    def drop(self, name: str) -> None:
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def _index(self, name: str) -> Index:
        if not (self.folder / name / "meta.json").exists():
            raise unusable_index(_("The search index is missing."))
        with _failures():
            return _open(self.folder / name)


@lru_cache(maxsize=1)
def _open(path: Path) -> Index:
    index = Index.open(str(path))
    index.config_reader("manual")  # It never changes, so no thread need watch it.
    return index


def _query(schema: Schema, request: Request) -> Query:
    # A plain union of terms is the only query in which tantivy skips fragments that cannot reach the top.
    scored = Query.boolean_query(
        [
            (Occur.Should, Query.boost_query(Query.term_query(schema, field, token, "freq"), weight))
            for (field, token), weight in request.terms.items()
        ]
        + [
            (
                Occur.Should,
                Query.const_score_query(Query.term_query(schema, "document", code, "basic"), SCALE * n),
            )
            for code, n in request.bonus.items()
        ]
    )
    required = [Query.term_query(schema, "facets", facet, "basic") for facet in request.facets()]
    if days := request.days():
        required.append(Query.range_query(schema, "adopted", FieldType.Integer, *days))
    unscored = [(Occur.Must, Query.const_score_query(query, 0)) for query in required]
    return Query.boolean_query([(Occur.Must, scored), *unscored]) if required else scored


def _fragments(searcher: Searcher, query: Query, request: Request) -> Iterator[Match]:
    """All matching fragments, best first. Each waits until no other can beat it or tie with it."""
    waiting: list[tuple[float, Match]] = []
    for score, stored in _hits(searcher, query, first=FIRST_ROUND[request.by] * request.k):
        weighted = score * request.repealed if stored["repealed"][0] else score
        heappush(waiting, (-weighted, Match(stored[request.by][0], weighted, stored["fragment"][0])))
        while waiting and waiting[0][1].score > score:
            yield heappop(waiting)[1]
    yield from (match for _order, match in sorted(waiting))


def _hits(searcher: Searcher, query: Query, first: int) -> Iterator[tuple[float, Document]]:
    """Fetched in ever wider rounds: one act can fill any fixed number."""
    seen: set[tuple[int, int]] = set()
    limit, level = first, 0.0
    while True:
        hits = searcher.search(query, limit, count=False).hits
        for score, address in hits:
            if (key := (address.segment_ord, address.doc)) not in seen:
                seen.add(key)
                level = level if isclose(score, level, rel_tol=ROUNDING) else score
                yield level / SCALE, searcher.doc(address)
        if len(hits) < limit:
            return
        limit *= 8


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:  # tantivy raises ValueError for whatever goes wrong
        raise unusable_index(_("The search index failed: %(error)s.") % {"error": error}) from error
