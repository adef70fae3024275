"""The embedded engine. Each index is a folder that is written once, so any process may keep it open."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate
from math import isclose, log
from pathlib import Path

from django.utils.translation import gettext as _
from tantivy import FieldType, Index, IndexWriter, Occur, Query, Schema, SchemaBuilder, Searcher

from search import parallel
from search.engines import collapsing
from search.engines.base import FIELDS, Entry, Request
from search.errors import unusable_index
from search.ranking import Match, Unit

WRITER_MEMORY = 128_000_000
FIRST_ROUND = {"article": 4, "document": 30}  # fragments for each result; a second round costs as much
# Lucene leaves the constant k1 + 1 out of BM25. Without it here too, the engines give the same scores.
SCALE = 2.2
# Terms are summed in an order that differs between fragments, so equal scores differ in the last bits.
ROUNDING = 1e-6
# tantivy reads every posting of every term, 250,000 in a millisecond. A search that need not be exact reads
# this many for each fragment of the index, and an index counts as holding at least LARGE.
POSTINGS, LARGE = 3, 1_000_000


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
            with ThreadPoolExecutor(1, initializer=parallel.give_way) as thread:  # The writer's inherit it.
                writer = thread.submit(index.writer, WRITER_MEMORY, num_threads=1).result()
            _write(writer, entries)

    def update(self, name: str, parent: str, replaced: Collection[str], entries: Iterable[Entry]) -> None:
        with _failures():
            locks = shutil.ignore_patterns("*.lock")
            shutil.copytree(self.folder / parent, self.folder / name, ignore=locks, copy_function=_share)
            index = Index.open(str(self.folder / name))
            writer = index.writer(WRITER_MEMORY, num_threads=1)
            for code in replaced:
                writer.delete_documents_by_term("document", code)
            _write(writer, entries)

    def count(self, name: str) -> int:
        return self._index(name).searcher().num_docs

    def search(self, name: str, request: Request) -> list[Match]:
        index = self._index(name)
        with _failures():
            searcher = index.searcher()
            request = request if request.exact else _affordable(searcher, request)
            fetch = partial(_fetch, searcher, index.schema, _query(index.schema, request), request.by)
            return collapsing.best(fetch, FIRST_ROUND[request.by] * request.k, request)

    def drop(self, name: str, sparing: Collection[str] = ()) -> None:
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def _index(self, name: str) -> Index:
        if not (self.folder / name / "meta.json").exists():
            raise unusable_index(_("The search index is missing."))
        with _failures():
            return _open(self.folder / name)


def _share(source: str, copy: str) -> None:
    """tantivy replaces files and never writes into one, so two indexes can hold the same."""
    try:
        os.link(source, copy)
    except OSError:  # Some file systems have no hard links.
        shutil.copy(source, copy)


def _write(writer: IndexWriter, entries: Iterable[Entry]) -> None:
    for entry in entries:
        writer.add_json(entry.json.decode())
    writer.commit()
    writer.wait_merging_threads()


@lru_cache(maxsize=1)
def _open(path: Path) -> Index:
    index = Index.open(str(path))
    index.config_reader("manual")  # It never changes, so no thread need watch it.
    return index


def _affordable(searcher: Searcher, request: Request) -> Request:
    """Without the terms that can add least to a score for what they cost. Only a long query has any."""
    fragments = searcher.num_docs
    allowed = POSTINGS * max(fragments, LARGE)
    if len(request.terms) * fragments <= allowed:
        return request
    costs = {term: cost for term in request.terms if (cost := searcher.doc_freq(*term))}

    def worth(term: tuple[str, str]) -> float:
        return request.terms[term] * log(max(fragments / costs[term], 1)) / costs[term]

    ranked = sorted(costs, key=worth, reverse=True)
    spent = accumulate(costs[term] for term in ranked)
    kept = {term for term, total in zip(ranked, spent, strict=True) if total <= allowed}
    return replace(request, terms={term: weight for term, weight in request.terms.items() if term in kept})


def _query(schema: Schema, request: Request) -> Query:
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


def _fetch(
    searcher: Searcher, schema: Schema, query: Query, by: Unit, seen: list[str], size: int
) -> tuple[list[float], Iterator[collapsing.Hit]]:
    wanted = query.and_must_not_match(Query.term_set_query(schema, by, seen)) if seen else query
    hits = searcher.search(wanted, size, count=False).hits
    scores = list(accumulate((score / SCALE for score, _address in hits), _level))
    stored = (searcher.doc(address) for _score, address in hits)
    return scores, (
        (Match(fields[by][0], score, fields["fragment"][0]), fields["repealed"][0])
        for score, fields in zip(scores, stored, strict=True)
    )


def _level(above: float, score: float) -> float:
    return above if isclose(score, above, rel_tol=ROUNDING) else score


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:  # tantivy raises ValueError for whatever goes wrong
        raise unusable_index(_("The search index failed: %(error)s.") % {"error": error}) from error
