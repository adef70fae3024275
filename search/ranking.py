"""What a system is asked, and what it answers. Pure: no Django."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

type Unit = Literal["document", "article"]


@dataclass(frozen=True)
class Filters:
    """Requisites that every result must have. Texts are exactly as they are stored; empty means any."""

    type: str = ""
    authority: str = ""
    status: str = ""
    since: date | None = None  # adopted on this day or later
    until: date | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def lookups(self) -> dict[str, object]:
        """The same, as arguments to a filter on documents."""
        names = {"since": "adopted__gte", "until": "adopted__lte"}
        return {names.get(name, name): value for name, value in vars(self).items() if value}


@dataclass(frozen=True)
class Question:
    text: str
    language: str | None = None
    k: int = 10
    by: Unit = "document"
    filters: Filters = Filters()
    exact: bool = False  # Use no approximate index, as a measured run must not.


class Match(NamedTuple):
    id: str  # a document's code or, when articles are ranked, `112309#205-1`
    score: float
    fragment_id: int | None  # the best fragment, where the system knows one


@dataclass(frozen=True)
class Ranking:
    """The best k, and how they came to be so."""

    matches: list[Match]
    stages: dict[str, list[Match]] = field(default_factory=dict)  # each stage's own ranking, in their order
    terms: dict[str, list[str]] = field(default_factory=dict)  # what was searched for, by where it came from
    language: str = ""  # the one that the query was read in
    wants_repealed: bool = False  # whether it asks for law that is not in force


def article_id(code: str, article: str) -> str:
    """Text outside any article goes by the document's code."""
    return f"{code}#{article}" if article else code


def ahead(first: list[Match], rest: list[Match]) -> list[Match]:
    """`first`, scored above everything else, and then the others."""
    placed = {match.id for match in first}
    top = rest[0].score if rest else 0
    raised = [match._replace(score=top + len(first) - n) for n, match in enumerate(first)]
    return raised + [match for match in rest if match.id not in placed]
