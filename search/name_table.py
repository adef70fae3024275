"""Writing and deleting the names of an index's acts, in transactions short enough for judging to go on."""

import sqlite3
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from core import bulk
from search.entries import Name
from search.models import ActName, Document, LexicalIndex


class Waiting:
    """Names in a temporary file. Stored in any order but their keys', each would rewrite a page."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE name (key, kind, language, document)")

    def close(self) -> None:
        self._db.close()

    def add(self, names: Iterable[Name]) -> None:
        self._db.executemany("INSERT INTO name VALUES (?, ?, ?, ?)", names)

    def store(self, index: LexicalIndex, acts: QuerySet[Document]) -> None:
        """An update's replace its base's. The old ones go last, so that no act is ever without."""
        held = ActName.objects.filter(document__in=acts, index=index.origin)
        outdated = list(held.values_list("pk", flat=True)) if index.base_id else []
        ordered = self._db.execute("SELECT *, ? FROM name ORDER BY key", [index.origin])
        while rows := ordered.fetchmany(bulk.PAGE):
            with transaction.atomic():
                bulk.insert(ActName, ("key", "kind", "language", "document_id", "index_id"), rows)
        for batch in bulk.batches(outdated):
            ActName.objects.filter(pk__in=batch).delete()


def drop(index: LexicalIndex) -> None:
    if not index.base_id:
        for page in bulk.pages(ActName.objects.filter(index=index)):
            ActName.objects.filter(pk__in=[pk for (pk,) in page]).delete()
