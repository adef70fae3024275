"""Bringing the corpus up to date with the ministry's API, a few acts at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core import jobs
from core.accounts import require_engineer
from core.errors import Refused
from core.models import User
from search import aliases, corpus
from search.jsonl import Line
from search.models import Document, FetchedAct
from search.sources.cbd_acts import Act, field
from search.sources.cbd_client import CallFailed, Client, ShutOut

BATCH = 10  # acts, which is the most that a killed run loses

TYPES = {
    "Конституция": "0010",
    "Конституционный закон": "1020",
    "Кодекс": "0030",
    "Закон": "0020",
    "Указ": "0040",
    "Постановление": "0050",
    "Приказ": "0200",
}
STATUSES = {"Действует": "10", "Утратил силу": "20", "Не вступил в силу": "30", "Отменено": "40"}

type Version = tuple[str, str]  # the last edition's id, and the status


@dataclass(frozen=True)
class _Fetched:
    asked: str
    code: str
    version: Version
    records: list[dict[str, Any]]


class Harvest:
    """One run. `report` hears of each act that failed, as it happens."""

    def __init__(
        self, actor: User | None, client: Client, report: Callable[[str], None], *, refetch: bool = False
    ) -> None:
        require_engineer(actor)
        self._actor, self._client, self._report, self._refetch = actor, client, report, refetch
        self._summary = corpus.Summary()
        self._batch: list[_Fetched] = []
        self.fetched = self.unchanged = self.failed = 0
        self.stopped = ""  # why the run ended early

    def run(
        self, codes: Sequence[str], lists: Sequence[Mapping[str, str]], progress: jobs.Progress
    ) -> corpus.Summary:
        """Fetch these acts and those of each filtered list. What was fetched is indexed even after a stop."""
        try:
            for done, (code, row, total) in enumerate(self._wanted(codes, lists), 1):
                try:
                    self._fetch(code, row)
                except CallFailed as failure:
                    self._fail(f"{code}: {failure}")
                if len(self._batch) >= BATCH:
                    self._flush()
                progress(done, total)
        except (CallFailed, ShutOut) as stop:
            self.stopped = str(stop)
        self._flush()
        if Document.objects.exists():
            corpus.index(self._actor, self._summary)
        return self._summary

    def _wanted(
        self, codes: Sequence[str], lists: Sequence[Mapping[str, str]]
    ) -> Iterator[tuple[str, Mapping[str, Any], int]]:
        """Each act's code and row, with the number of acts known of so far."""
        yield from ((code, {}, len(codes)) for code in codes)
        before = len(codes)
        for filters in lists:
            total = 0
            for rows, total in self._client.pages(filters):
                for row in rows:
                    if code := field(row, "documentCode"):
                        yield code, row, before + total
                    else:
                        self._fail(f"GetDocuments listed an act with no code: {str(row)[:80]}")
            before += total

    def _fetch(self, asked: str, row: Mapping[str, Any]) -> None:
        listed = (field(row, "lastEdition"), field(row, "status"))
        if listed[0] and self._holds(asked, listed):
            self.unchanged += 1
            return
        act = Act.look_up(self._client, asked, row)
        # The next run compares with the list's own words, so those are what is remembered.
        version = listed if listed[0] else (act.edition_id, act.status)
        if self._holds(asked, version):
            self.unchanged += 1
        else:
            self._batch.append(_Fetched(asked, act.code, version, act.records(self._client)))

    def _holds(self, asked: str, version: Version) -> bool:
        if any(act.asked == asked for act in self._batch):  # Pages shift while they are read.
            return True
        fetched = FetchedAct.objects.filter(document__code=aliases.resolve([asked])[asked])
        return not self._refetch and fetched.values_list("edition_id", "status").first() == version

    def _flush(self) -> None:
        batch, self._batch = self._batch, []
        if batch:
            self._store(batch)

    def _store(self, batch: list[_Fetched]) -> None:
        def lines(problems: list[str]) -> Iterator[Line]:
            return (Line(act.asked, record, problems) for act in batch for record in act.records)

        try:
            corpus.store(self._actor, lines, self._summary)
        except Refused as refusal:
            if len(batch) == 1:
                self._fail("\n".join(dict.fromkeys(refusal.problems)))
            else:  # Nothing was stored. Find the acts at fault.
                for act in batch:
                    self._store([act])
            return
        # After the texts: an act is then never taken for stored, and at worst is fetched twice.
        documents = Document.objects.in_bulk([act.code for act in batch], field_name="code")
        versions = {act.code: act.version for act in batch}
        FetchedAct.objects.bulk_create(
            [
                FetchedAct(document=documents[code], edition_id=edition_id, status=status)
                for code, (edition_id, status) in versions.items()
            ],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["edition_id", "status"],
        )
        self.fetched += len(batch)

    def _fail(self, problem: str) -> None:
        self.failed += 1
        self._report(problem)
