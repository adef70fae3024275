"""Where an index's vectors are kept and searched: in PostgreSQL if the records are, and else in files."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from importlib import import_module
from typing import NamedTuple, Protocol, cast

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from search.models import Edition, VectorIndex
from search.ranking import Question

# Where each window is from. `article` is a number that an article has in every language of its act.
PLACE = np.dtype([("fragment", "<i8"), ("edition", "<i8"), ("document", "<i8"), ("article", "<i8")])


class Page(NamedTuple):
    places: np.ndarray
    vectors: np.ndarray


class Store(Protocol):
    def build(self, index: VectorIndex, pages: Iterable[Page]) -> int:
        """Returns the number of windows."""

    def replacing(
        self, index: VectorIndex, documents: list[int], pages: Iterable[Page]
    ) -> AbstractContextManager[int]:
        """Put the pages in place of these documents' windows, and give the index's new `windows`.

        Searches see all of the change once the block has saved that number, and none of it otherwise.
        """

    def holds(self, index: VectorIndex) -> bool: ...

    def nearest(
        self, index: VectorIndex, vector: np.ndarray, question: Question, editions: QuerySet[Edition] | None
    ) -> list[tuple[int, float]]:
        """The best fragment of each of the best k units, with its cosine. Ties go to the earlier fragment."""

    def drop(self, index: VectorIndex) -> None: ...


def configured() -> Store:
    return cast(
        Store, import_module(f"search.neural.{'pgvector' if connection.vendor == 'postgresql' else 'arrays'}")
    )
