"""What both engines do. They get finished tokens and rank with BM25 (k1 1.2, b 0.75)."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple, Protocol

import orjson

from search.ranking import Filters, Match, Unit

FIELDS = ("title", "requisites", "section", "heading", "grams", "text", "prefixes", "pairs", "exact")
MAX_TERMS = 1000  # OpenSearch allows 1,024 clauses.
MAX_RESULTS = 10_000  # and this many hits
MAX_REPLACED = 5000  # documents in an index's updates; OpenSearch leaves them out of each search by name


class Entry(NamedTuple):
    """One fragment, as the JSON that both engines read, which is also cheap to pass between processes."""

    fragment_id: int
    json: bytes

    @classmethod
    def of(
        cls,
        fragment_id: int,
        document: str,
        article: str,
        tokens: Mapping[str, Iterable[str]],
        facets: Sequence[str] = (),
        adopted: date | None = None,
        repealed: bool = False,
    ) -> Entry:
        """`document` and `article` are the ids under which it is a result; `tokens` go by field."""
        # Only tantivy counts empty fields in the mean length, so none is left empty. No token is "_".
        fields = {name: " ".join(tokens.get(name, ())) or "_" for name in FIELDS}
        ids = {"fragment": fragment_id, "document": document, "article": article}
        day = adopted.toordinal() if adopted else 0
        filters = {"facets": facets, "adopted": day, "repealed": int(repealed)}
        return cls(fragment_id, orjson.dumps(ids | fields | filters))


@dataclass(frozen=True)
class Request:
    terms: Mapping[tuple[str, str], float]  # the weight of a token in one of FIELDS
    by: Unit
    k: int
    filters: Filters = field(default_factory=Filters)
    repealed: float = 1  # multiplies the scores of law that is not in force; at most 1
    bonus: Mapping[str, float] = field(default_factory=dict)  # added to every fragment of a document
    exact: bool = True  # Otherwise the engine may leave out terms that cost much and tell little.

    def facets(self) -> Sequence[str]:
        """Those that a result must have."""
        return facets(self.filters.type, self.filters.authority, self.filters.status)

    def days(self) -> tuple[int, int] | None:
        """The first and last day of adoption, as the index holds them."""
        since, until = self.filters.since, self.filters.until
        return ((since or date.min).toordinal(), (until or date.max).toordinal()) if since or until else None


@lru_cache(maxsize=1000)
def facets(type: str, authority: str, status: str) -> Sequence[str]:
    """Hashed, because the engines limit a token's length."""
    named = enumerate((type, authority, status))
    return [sha256(ascii(requisite).encode()).hexdigest()[:20] for requisite in named if requisite[1]]


class Engine(Protocol):
    """Every method raises SearchFailed when the engine is down, or an index is missing or answers in part."""

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        """Make a new index, searchable on return."""

    def update(self, name: str, parent: str, replaced: Collection[str], entries: Iterable[Entry]) -> None:
        """Make a new index: the parent, which stays as it is, with these entries for those documents'."""

    def count(self, name: str) -> int: ...

    def search(self, name: str, request: Request) -> list[Match]:
        """The best k units, each by its best fragment. Ties go to the higher id, then the first fragment."""

    def drop(self, name: str, sparing: Collection[str] = ()) -> None:
        """Delete an index, if it is there, except for what it shares with those that are spared."""
