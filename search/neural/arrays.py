"""Exact search over a memory-mapped array, which all the processes of a store share.

Its two files only grow, and a search reads as many rows as the index's record says. A changed document gets a
row with no fragment, which cancels its earlier rows, and then its new windows.
"""

import os
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from search.errors import unusable_index
from search.models import Edition, VectorIndex
from search.neural.stores import PLACE, Page
from search.ranking import Question

NUMBER = np.dtype("<f4")
WIDENING = 8
BLOCK = 50_000  # rows that a thread takes at a time
FEW = 10_000  # rows whose editions are checked by name; for more, all the allowed editions are read

_cores = ThreadPoolExecutor(os.cpu_count(), "vectors")


def build(index: VectorIndex, pages: Iterable[Page]) -> int:
    _folder(index).mkdir(parents=True)
    return _append(index, pages)


@contextmanager
def replacing(index: VectorIndex, documents: list[int], pages: Iterable[Page]) -> Iterator[int]:
    marks = Page(np.zeros(len(documents), PLACE), np.zeros((len(documents), index.dimensions), NUMBER))
    marks.places["document"] = documents
    yield _append(index, chain([marks], pages))


def holds(index: VectorIndex) -> bool:
    try:
        return all(path.stat().st_size >= size for path, size in _sizes(index).items())
    except FileNotFoundError:
        return False


def nearest(
    index: VectorIndex, vector: np.ndarray, question: Question, editions: QuerySet[Edition] | None
) -> list[tuple[int, float]]:
    try:
        if not holds(index):  # A mapping outlives its file.
            raise FileNotFoundError(index.name)
        places, vectors, cancelled = _mapped(_folder(index), index.windows, index.dimensions)
    except OSError as error:
        raise unusable_index(_("The vectors of the corpus are missing.")) from error
    # Row by row: a matrix product rounds a row by its position, and would break ties between equal texts.
    blocks = (vectors[start : start + BLOCK] for start in range(0, len(vectors), BLOCK))
    cosines = np.concatenate(list(_cores.map(lambda block: np.vecdot(block, vector), blocks)))
    cosines[cancelled] = -np.inf

    # One long act may own all of the closest windows, so look further until there are k units.
    depth = question.k
    while True:
        depth *= WIDENING
        if editions is not None and depth > FEW:
            cosines[~_among(places["edition"], editions)] = -np.inf
            editions = None
        floor = np.partition(cosines, -depth)[-depth] if depth < len(cosines) else -np.inf
        rows = np.flatnonzero(cosines >= max(floor, np.finfo(NUMBER).min))
        if editions is not None:
            theirs = places["edition"][rows]
            rows = rows[_among(theirs, editions.filter(pk__in=np.unique(theirs).tolist()))]
        rows = rows[np.lexsort((places["fragment"][rows], -cosines[rows]))]
        firsts = np.unique(places[question.by][rows], return_index=True)[1]
        if len(firsts) >= question.k or floor == -np.inf:
            best = rows[np.sort(firsts)[: question.k]]
            return list(zip(places["fragment"][best].tolist(), cosines[best].tolist(), strict=True))


def drop(index: VectorIndex) -> None:
    shutil.rmtree(_folder(index), ignore_errors=True)


def _append(index: VectorIndex, pages: Iterable[Page]) -> int:
    sizes, windows = _sizes(index), index.windows
    places_path, vectors_path = sizes
    with places_path.open("ab") as places, vectors_path.open("ab") as vectors:
        for file, size in zip((places, vectors), sizes.values(), strict=True):
            file.truncate(size)  # Anything further is what a killed job left.
        for page in pages:
            places.write(page.places.tobytes())
            vectors.write(page.vectors.astype(NUMBER).tobytes())
            windows += len(page.places)
        for file in (places, vectors):  # They must outlast a power cut, as the record that counts them will.
            file.flush()
            os.fsync(file)
    return windows


@lru_cache(maxsize=2)  # Mapping a million rows anew takes longer than searching them.
def _mapped(folder: Path, windows: int, dimensions: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The places, the vectors, and which of their rows are cancelled."""
    places = np.asarray(np.memmap(folder / "places", PLACE, "r", shape=windows))
    vectors = np.asarray(np.memmap(folder / "vectors", NUMBER, "r", shape=(windows, dimensions)))
    marks = np.flatnonzero(places["fragment"] == 0)
    last_mark = np.full(places["document"].max() + 1, -1)
    np.maximum.at(last_mark, places["document"][marks], marks)
    return places, vectors, np.flatnonzero(np.arange(windows) <= last_mark[places["document"]])


def _among(keys: np.ndarray, editions: QuerySet[Edition]) -> np.ndarray:
    return np.isin(keys, list(editions.values_list("pk", flat=True)))


def _sizes(index: VectorIndex) -> dict[Path, int]:
    rows = {"places": PLACE.itemsize, "vectors": NUMBER.itemsize * index.dimensions}
    return {_folder(index) / name: size * index.windows for name, size in rows.items()}


def _folder(index: VectorIndex) -> Path:
    return settings.TARAZA_HOME / "index" / index.name
