"""Lookups whose SQL is built once, for the few that every verdict and every candidate repeats.

The ORM takes several times longer to build such a query than the database takes to answer it, and a verdict
spends most of that time holding its set's lock. Only the SQL is kept: each call reads the rows afresh.
"""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, wraps
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, QuerySet


class _Argument(Expression):
    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any]]:
        return "%s", (self,)


def prepared[Row](build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Turns a function that builds a queryset into one that returns its rows.

    `build` runs once, on stand-ins, so it may do nothing with its arguments but filter by them.
    """

    @lru_cache  # by the number of arguments, which a list of ids varies
    def compiled(count: int) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        queryset = build(*map(_Argument, range(count)))
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, slots = compiler.as_sql()
        return queryset, compiler, sql, slots

    @wraps(build)
    def rows(*arguments: int | str) -> list[Row]:
        if any(isinstance(each, int) and each > BigIntegerField.MAX_BIGINT for each in arguments):
            return []  # As for any filter; SQLite would raise an error.
        queryset, shared, sql, slots = compiled(len(arguments))
        values = [arguments[slot.index] if isinstance(slot, _Argument) else slot for slot in slots]
        compiler = copy(shared)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, values)
        fresh: Any = queryset.all()
        fresh.query.get_compiler = lambda *args, **kwargs: compiler
        return list(fresh)

    return rows
