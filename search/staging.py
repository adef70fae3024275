"""A source's records, checked whole and regrouped by document before the store is touched.

The records wait in a temporary SQLite file, so that memory stays flat and a source is read only once.
"""

import pickle
import sqlite3
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter

from core import bulk
from core.errors import Refused
from search import aliases, jsonl, records
from search.models import Document
from search.records import Record

BATCH_CHARACTERS = 300_000  # about 200 fragments, which keeps other writers' waits short
BATCH_DOCUMENTS = 200

_TABLES = """
    CREATE TABLE record (code TEXT, record BLOB);
    CREATE INDEX record_by_code ON record (code);
    -- Each code or alias, with the document that it stands for and the first line that says so.
    CREATE TABLE name (name TEXT PRIMARY KEY, code TEXT, place TEXT);
"""


class Stage:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(_TABLES)
        self.records = 0
        self.unknown_fields: set[str] = set()

    def close(self) -> None:
        self._db.close()

    def load(self, source: jsonl.Source, progress: Callable[[float], None]) -> None:
        """Read every record, or refuse with all that is wrong in them."""
        problems: list[str] = []
        for line in source(problems):
            self._add(line)
            progress(line.share)
        problems += self._clashes_with_store()
        if problems:
            raise Refused(*problems)

    def batches(self) -> Iterator[dict[str, list[Record]]]:
        """A few whole documents at a time, each with its records in the order of the source."""
        rows = self._db.execute("SELECT record FROM record ORDER BY code, rowid")
        batch: dict[str, list[Record]] = {}
        characters = 0
        for code, group in groupby((pickle.loads(row) for (row,) in rows), attrgetter("code")):
            batch[code] = list(group)
            characters += sum(len(record.text) for record in batch[code])
            if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
                yield batch
                batch, characters = {}, 0
        if batch:
            yield batch

    def _add(self, line: jsonl.Line) -> None:
        record = records.parse(line)
        self.unknown_fields |= line.fields.keys() - records.FIELDS
        for name in [record.code, *record.aliases] if record.code else []:
            self._db.execute("INSERT OR IGNORE INTO name VALUES (?, ?, ?)", [name, record.code, line.place])
            code, place = self._db.execute("SELECT code, place FROM name WHERE name = ?", [name]).fetchone()
            if code != record.code:
                line.fault(_clash(name, record.code, code, f"at {place}"))
        if line.sound:
            self._db.execute("INSERT INTO record VALUES (?, ?)", [record.code, pickle.dumps(record)])
            self.records += 1

    def _clashes_with_store(self) -> Iterator[str]:
        cursor = self._db.execute("SELECT name, code, place FROM name ORDER BY rowid")
        while rows := cursor.fetchmany(bulk.PAGE):
            names = [name for name, _, _ in rows]
            stored = {name: code for name, code in aliases.resolve(names).items() if name != code}
            stored.update(Document.objects.filter(code__in=names).values_list("code", "code"))
            for name, code, place in rows:
                if stored.get(name, code) != code:
                    yield f"{place}: {_clash(name, code, stored[name], 'in the store')}"


def _clash(name: str, here: str, there: str, where: str) -> str:
    def role(code: str) -> str:
        return "a document's code" if code == name else f"an alias of {code}"

    return f"{name} is {role(here)} here, but {role(there)} {where}."
