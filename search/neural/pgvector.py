"""Vectors in PostgreSQL: a table for each index, made when it is built, so migrations need no extension.

A large one goes on in tables that inherit from it, each with an HNSW index of its own: a graph that outgrows
the build's memory is built several times slower. A statement on the first table covers them all.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain

import numpy as np
from django.db import DatabaseError, ProgrammingError, connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pgvector import Vector

from search.errors import SearchFailed, unusable_index
from search.models import Edition, VectorIndex
from search.neural.stores import Page
from search.ranking import Question

MAX_DIMENSIONS = 2000  # that HNSW takes; longer vectors are searched exactly
DEPTHS = (500, 5000)  # closest windows that are read, until they hold k units
EF_SEARCH = 500  # shared among an index's tables
MIN_EF_SEARCH = 100
BUILD_MEMORY = 2**30
LINKS = 900  # bytes that a window takes in a graph under construction, beside its vector


def build(index: VectorIndex, pages: Iterable[Page]) -> int:
    with connection.cursor() as cursor:
        try:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except DatabaseError as error:
            message = _("Install pgvector on the database server and run `CREATE EXTENSION vector` there.")
            raise SearchFailed(message, str(error)) from error
        cursor.execute(
            f"CREATE TABLE {index.name} (fragment bigint, edition bigint, document bigint, article bigint, "
            f"embedding vector({index.dimensions}))"
        )
        pages, windows = iter(pages), 0
        for first in pages:
            table = f"{index.name}_{windows}" if windows else index.name
            if windows:
                cursor.execute(f"CREATE TABLE {table} () INHERITS ({index.name})")
            windows += _copy(table, chain([first], pages), _capacity(index))
            cursor.execute(f"CREATE INDEX {table}_document ON {table} (document)")
            if index.dimensions <= MAX_DIMENSIONS:
                with transaction.atomic():
                    cursor.execute(f"SET LOCAL maintenance_work_mem = '{BUILD_MEMORY}B'")
                    # Parallel workers would take that much shared memory, which a container seldom has.
                    cursor.execute("SET LOCAL max_parallel_maintenance_workers = 0")
                    cursor.execute(f"CREATE INDEX ON {table} USING hnsw (embedding vector_ip_ops)")
            cursor.execute(f"ANALYZE {table}")
    return windows


@contextmanager
def replacing(index: VectorIndex, documents: list[int], pages: Iterable[Page]) -> Iterator[int]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {index.name} WHERE document = ANY(%s::bigint[])", [documents])
        yield index.windows - cursor.rowcount + _copy(index.name, pages)


def holds(index: VectorIndex) -> bool:
    """A table that is there is whole: the database has seen to that."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass(%s) IS NOT NULL", [index.name])
        return cursor.fetchone()[0]


def nearest(
    index: VectorIndex, vector: np.ndarray, question: Question, editions: QuerySet[Edition] | None
) -> list[tuple[int, float]]:
    allowed, arguments = "", ()
    if editions is not None:  # By document too, which has an index for a narrow filter to use.
        pairs, arguments = editions.values_list("document", "pk").query.sql_with_params()
        allowed = f"WHERE (document, edition) IN ({pairs})"

    def windows(cut: str = "") -> str:
        measured = "SELECT fragment, edition, document, article, embedding <#> %s::vector AS distance"
        return f"SELECT {question.by} AS unit, * FROM ({measured} FROM {index.name} {cut}) m {allowed}"

    # HNSW serves only an order by the bare distance, so any other is exact. The last resort sorts every row.
    approximate = [windows(f"ORDER BY distance LIMIT {depth}") for depth in DEPTHS]
    exact = [f"SELECT * FROM ({windows()}) e ORDER BY distance + 0, fragment LIMIT {DEPTHS[-1]}"]
    effort = max(MIN_EF_SEARCH, EF_SEARCH // (1 + index.windows // _capacity(index)))
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                f"SET LOCAL hnsw.ef_search = {effort}; SET LOCAL hnsw.iterative_scan = relaxed_order"
            )
            for closest in [*(exact if question.exact else approximate), windows()]:
                # The planner overprices HNSW at this depth, and would read the whole table.
                cursor.execute(f"SET LOCAL enable_seqscan = {closest not in approximate}")
                cursor.execute(
                    f"SELECT fragment, -distance FROM (SELECT DISTINCT ON (unit) * FROM ({closest}) w "
                    "ORDER BY unit, distance, fragment) best ORDER BY distance, fragment LIMIT %s",
                    [Vector(vector).to_text(), *arguments, question.k],
                )
                if len(found := cursor.fetchall()) == question.k:
                    break
    except ProgrammingError as error:
        raise unusable_index(_("The vectors of the corpus are missing.")) from error
    return found


def drop(index: VectorIndex) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {index.name} CASCADE")


def _capacity(index: VectorIndex) -> int:
    """Windows to a table."""
    return BUILD_MEMORY // (4 * index.dimensions + LINKS)


def _copy(table: str, pages: Iterable[Page], enough: float = np.inf) -> int:
    windows = 0
    for page in pages:  # One statement for each, because making a page takes the connection too.
        with connection.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(["int8"] * 4 + ["bytea"])
            for place, vector in zip(page.places.tolist(), page.vectors, strict=True):
                copy.write_row([*place, Vector(vector).to_binary()])
        windows += len(page.places)
        if windows >= enough:
            break
    return windows
