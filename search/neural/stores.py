"""Where an index's vectors are kept and searched: in PostgreSQL if the records are, and else in files."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple, Protocol, cast

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from search.models import Edition
from search.ranking import Question

# Where each window is from. `article` is a number that an article has in every language of its act.
PLACE = np.dtype([("fragment", "<i8"), ("edition", "<i8"), ("document", "<i8"), ("article", "<i8")])


class Page(NamedTuple):
    places: np.ndarray
    vectors: np.ndarray


class Store(Protocol):
    def build(self, name: str, pages: Iterable[Page]) -> int:
        """Returns the number of windows."""

    def holds(self, name: str, windows: int) -> bool: ...

    def nearest(
        self, name: str, vector: np.ndarray, question: Question, editions: QuerySet[Edition] | None
    ) -> list[tuple[int, float]]:
        """The best fragment of each of the best k units, with its cosine. Ties go to the earlier fragment."""

    def drop(self, name: str) -> None: ...


def configured() -> Store:
    return cast(
        Store, import_module(f"search.neural.{'pgvector' if connection.vendor == 'postgresql' else 'arrays'}")
    )
