"""What both engines do. They get finished tokens and rank with BM25 (k1 1.2, b 0.75)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from search.ranking import Match, Unit

FIELDS = ("title", "heading", "text")
MAX_TERMS = 1000 // len(FIELDS)  # OpenSearch allows 1,024 clauses.
MAX_RESULTS = 10_000  # and this many hits


@dataclass(frozen=True)
class Entry:
    """One fragment, with the ids under which it is a result."""

    fragment_id: int
    document: str
    article: str
    tokens: Mapping[str, Sequence[str]]  # by field

    def source(self) -> dict[str, int | str]:
        # Only tantivy counts empty fields in the mean length, so none is left empty. No token is "_".
        fields = {field: " ".join(self.tokens[field]) or "_" for field in FIELDS}
        return {"fragment": self.fragment_id, "document": self.document, "article": self.article, **fields}


class Engine(Protocol):
    """Every method raises SearchFailed when the engine is down, or an index is missing or answers in part."""

    def build(self, name: str, entries: Iterable[Entry]) -> None:
        """Make a new index, searchable on return."""

    def count(self, name: str) -> int: ...

    def search(
        self, name: str, terms: Sequence[str], weights: Mapping[str, float], by: Unit, k: int
    ) -> list[Match]:
        """The best k units, each by its best fragment. Ties go to the higher id, then the first fragment."""

    def drop(self, name: str) -> None:
        """Delete an index, if it is there."""
