"""What an index holds for an edition: its fragments' entries, its act's names and its words. No database."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from search import fields, names, statuses
from search.engines.base import Entry, facets
from search.ranking import article_id
from search.vocabulary import Collector, Tally


class Head(NamedTuple):
    """An edition with its act's requisites."""

    document_id: int
    language: str
    title: str
    code: str
    type: str
    number: str
    adopted: date | None
    authority: str
    status: str


type Part = tuple[int, str, str, str, str]  # a fragment's id, article, section, heading and text
type Name = tuple[int, int, str, int]  # its key, kind and language, and the act's id
type Batch = Sequence[tuple[Head, Sequence[Part]]]


@dataclass
class Analysed:
    entries: list[Entry] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    words: dict[str, Tally] = field(default_factory=dict)  # by language


class Analyser:
    """It remembers the words that it has seen, so a build keeps one for all its batches."""

    def __init__(self) -> None:
        self._collectors: dict[str, Collector] = {}

    def __call__(self, batch: Batch) -> Analysed:
        done = Analysed()
        for head, parts in batch:
            done.entries += self._entries(head, parts)
            keys = names.of_title(head.title, head.type, head.language)
            keys |= names.of_requisites(head.number, head.adopted)
            done.names += [(key, int(kind), head.language, head.document_id) for key, kind in keys]
        done.words = {language: collector.take() for language, collector in self._collectors.items()}
        return done

    def _entries(self, head: Head, parts: Sequence[Part]) -> list[Entry]:
        collector = self._collectors.setdefault(head.language, Collector(head.language))
        requisites = (head.type, head.number, head.adopted, head.authority, head.status)
        shared = fields.of_edition(collector, head.title, *requisites)
        marks = facets(head.type, head.authority, head.status)
        repealed = statuses.in_force(head.status) is False
        return [
            Entry.of(
                pk,
                head.code,
                article_id(head.code, article),
                shared | fields.of_fragment(collector, article, section, heading, text),
                marks,
                head.adopted,
                repealed,
            )
            for pk, article, section, heading, text in parts
        ]
