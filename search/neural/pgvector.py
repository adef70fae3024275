"""Vectors in PostgreSQL: a table for each index, made when it is built, so migrations need no extension."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from django.db import DatabaseError, ProgrammingError, connection, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pgvector import Vector

from search.errors import SearchFailed, unusable_index
from search.models import Edition
from search.neural.stores import Page
from search.ranking import Question

MAX_DIMENSIONS = 2000  # that HNSW takes; longer vectors are searched exactly
DEPTHS = (500, 5000)  # windows taken from the HNSW index, until they hold k units
EF_SEARCH = 500
BUILD_MEMORY = "1GB"


def build(name: str, pages: Iterable[Page]) -> int:
    with connection.cursor() as cursor:
        try:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except DatabaseError as error:
            message = _("Install pgvector on the database server and run `CREATE EXTENSION vector` there.")
            raise SearchFailed(message, str(error)) from error
    pages, windows = iter(pages), 0
    first = next(pages)
    dimensions = first.vectors.shape[1]
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TABLE {name} (fragment bigint, edition bigint, document bigint, article bigint, "
            f"embedding vector({dimensions}))"
        )
        for page in chain([first], pages):
            with cursor.copy(f"COPY {name} FROM STDIN (FORMAT BINARY)") as copy:
                copy.set_types(["int8"] * 4 + ["bytea"])
                for place, vector in zip(page.places.tolist(), page.vectors, strict=True):
                    copy.write_row([*place, Vector(vector).to_binary()])
            windows += len(page.places)
        if dimensions <= MAX_DIMENSIONS:
            with transaction.atomic():
                cursor.execute(f"SET LOCAL maintenance_work_mem = '{BUILD_MEMORY}'")
                # Parallel workers would take that much shared memory, which a container seldom has.
                cursor.execute("SET LOCAL max_parallel_maintenance_workers = 0")
                cursor.execute(f"CREATE INDEX ON {name} USING hnsw (embedding vector_ip_ops)")
        cursor.execute(f"ANALYZE {name}")
    return windows


def holds(name: str, windows: int) -> bool:
    """A table that is there is whole: the database has seen to that."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass(%s) IS NOT NULL", [name])
        return cursor.fetchone()[0]


def nearest(
    name: str, vector: np.ndarray, question: Question, editions: QuerySet[Edition] | None
) -> list[tuple[int, float]]:
    allowed, arguments = editions.values("pk").query.sql_with_params() if editions is not None else ("", ())
    windows = f"SELECT {question.by} AS unit, fragment, embedding <#> %s::vector AS distance FROM {name} " + (
        f"WHERE edition IN ({allowed})" if allowed else ""
    )
    depths = () if question.exact or question.filters else DEPTHS
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                f"SET LOCAL hnsw.ef_search = {EF_SEARCH}; SET LOCAL hnsw.iterative_scan = relaxed_order"
            )
            # The index serves only an order by distance, so without one the search is exact.
            for cut in [*(f"ORDER BY distance LIMIT {depth}" for depth in depths), ""]:
                # The planner overprices HNSW at this depth, and would read the whole table.
                cursor.execute(f"SET LOCAL enable_seqscan = {not cut}")
                cursor.execute(
                    f"SELECT fragment, -distance FROM (SELECT DISTINCT ON (unit) * FROM ({windows} {cut}) w "
                    "ORDER BY unit, distance, fragment) best ORDER BY distance, fragment LIMIT %s",
                    [Vector(vector).to_text(), *arguments, question.k],
                )
                if len(found := cursor.fetchall()) == question.k:
                    break
    except ProgrammingError as error:
        raise unusable_index(_("The vectors of the corpus are missing.")) from error
    return found


def drop(name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {name}")
