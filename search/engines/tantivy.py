"""The embedded engine. Each index is a folder that is written once, so any process may keep it open."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from math import isclose
from pathlib import Path

from django.utils.translation import gettext as _
from tantivy import Index, Occur, Query, SchemaBuilder, Searcher

from search.engines.base import FIELDS, Entry
from search.errors import unusable_index
from search.ranking import Match, Unit

WRITER_MEMORY = 128_000_000
# Lucene leaves the constant k1 + 1 out of BM25. Without it here too, the engines give the same scores.
SCALE = 2.2
# Terms are summed in an order that differs between fragments, so equal scores differ in the last bits.
ROUNDING = 1e-6


class TantivyEngine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        schema = SchemaBuilder().add_integer_field("fragment", stored=True)
        for unit in ("document", "article"):
            schema.add_text_field(unit, stored=True, tokenizer_name="raw", index_option="basic")
        for field in FIELDS:
            schema.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        with _failures():
            (self.folder / name).mkdir(parents=True)
            writer = Index(schema.build(), str(self.folder / name)).writer(WRITER_MEMORY, num_threads=1)
            for entry in entries:
                writer.add_json(json.dumps(entry.source(), ensure_ascii=False))
            writer.commit()
            writer.wait_merging_threads()

    def count(self, name: str) -> int:
        return self._index(name).searcher().num_docs

    def search(
        self, name: str, terms: Sequence[str], weights: Mapping[str, float], by: Unit, k: int
    ) -> list[Match]:
        index = self._index(name)
        schema, searcher = index.schema, index.searcher()
        query = Query.boolean_query(
            [
                (Occur.Should, Query.boost_query(Query.term_query(schema, field, term, "freq"), weight))
                for field, weight in weights.items()
                for term in terms
            ]
        )
        best: dict[str, Match] = {}
        cut = 0.0
        with _failures():
            for match in _fragments(searcher, query, by, first=4 * k):
                if match.score < cut:
                    break
                held = best.setdefault(match.id, match)
                if match.score == held.score and match.fragment_id < held.fragment_id:
                    best[match.id] = match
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


def _fragments(searcher: Searcher, query: Query, by: Unit, first: int) -> Iterator[Match]:
    """All matching fragments, best first, fetched in ever wider rounds: one act can fill any fixed number."""
    seen: set[tuple[int, int]] = set()
    limit, level = first, 0.0
    while True:
        hits = searcher.search(query, limit, count=False).hits
        for score, address in hits:
            if (key := (address.segment_ord, address.doc)) not in seen:
                seen.add(key)
                level = level if isclose(score, level, rel_tol=ROUNDING) else score
                stored = searcher.doc(address)
                yield Match(stored[by][0], level / SCALE, stored["fragment"][0])
        if len(hits) < limit:
            return
        limit *= 8


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:  # tantivy raises ValueError for whatever goes wrong
        raise unusable_index(_("The search index failed: %(error)s.") % {"error": error}) from error
