"""Exact search over a memory-mapped array, which all the processes of a store share."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from search.errors import unusable_index
from search.models import Edition
from search.neural.stores import PLACE, Page
from search.ranking import Question

WIDENING = 8


def build(name: str, pages: Iterable[Page]) -> int:
    folder, windows = _folder(name), 0
    folder.mkdir(parents=True)
    with (folder / "vectors").open("wb") as vectors, (folder / "places").open("wb") as places:
        for page in pages:
            vectors.write(page.vectors.astype("<f4").tobytes())
            places.write(page.places.tobytes())
            windows += len(page.places)
        for file in (vectors, places):  # They must outlast a power cut, as the row that names them will.
            file.flush()
            os.fsync(file)
    return windows


def holds(name: str, windows: int) -> bool:
    try:
        vectors, places = ((_folder(name) / part).stat().st_size for part in ("vectors", "places"))
    except FileNotFoundError:
        return False
    return places == windows * PLACE.itemsize and vectors > 0 and vectors % (4 * windows) == 0


def nearest(
    name: str, vector: np.ndarray, question: Question, editions: QuerySet[Edition] | None
) -> list[tuple[int, float]]:
    try:
        places = np.memmap(_folder(name) / "places", PLACE, "r")
        vectors = np.memmap(_folder(name) / "vectors", "<f4", "r", shape=(len(places), len(vector)))
    except (OSError, ValueError) as error:
        raise unusable_index(_("The vectors of the corpus are missing.")) from error
    cosines = vectors @ vector
    rows = np.arange(len(places))
    if editions is not None:
        rows = rows[np.isin(places["edition"], list(editions.values_list("pk", flat=True)))]
        cosines = cosines[rows]

    # One long act may own all of the closest windows, so look further until there are k units.
    depth = question.k
    while True:
        depth *= WIDENING
        floor = np.partition(cosines, -depth)[-depth] if depth < len(rows) else -np.inf
        closest = np.flatnonzero(cosines >= floor)
        closest = closest[np.argsort(-cosines[closest], kind="stable")]
        firsts = np.unique(places[question.by][rows[closest]], return_index=True)[1]
        if len(firsts) >= question.k or depth >= len(rows):
            best = closest[np.sort(firsts)[: question.k]]
            return list(zip(places["fragment"][rows[best]].tolist(), cosines[best].tolist(), strict=True))


def drop(name: str) -> None:
    shutil.rmtree(_folder(name), ignore_errors=True)


def _folder(name: str) -> Path:
    return settings.TARAZA_HOME / "index" / name
