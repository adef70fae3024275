"""Many plain rows at a time. A model's instance costs several times what the database does for its row."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

PAGE = 1000  # rows; as a statement's parameters, well under either database's limit


def batches[Item](items: Iterable[Item], size: int = PAGE) -> Iterator[tuple[Item, ...]]:
    return batched(items, size, strict=False)


def pages(rows: QuerySet, *columns: str, size: int = PAGE) -> Iterator[list[tuple]]:
    """The primary key comes first. An open SQLite cursor would pin a snapshot and make writes fail."""
    last = 0
    while page := list(rows.filter(pk__gt=last).order_by("pk").values_list("pk", *columns)[:size]):
        yield page
        last = page[-1][0]


def insert(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Call it in a transaction. Values are as the database takes them: no field converts them."""
    table, *names = map(connection.ops.quote_name, [model._meta.db_table, *columns])
    into = f"{table} ({', '.join(names)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(names))})"
            for batch in batches(rows, 50):  # Django would keep all of them, and one may hold a file.
                cursor.executemany(statement, batch)
