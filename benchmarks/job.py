"""The judging job that both products are given, and what the measures need of a product."""

from dataclasses import dataclass
from typing import Protocol

from benchmarks.client import Client

JUDGES = [f"judge{number}" for number in range(1, 9)]
VERDICTS = ("relevant", "not_relevant")  # on the keys 1 and 2
SEED = "benchmark"
# Each measure has a set of its own, so that it starts on unjudged pools.
KEYS, SAVING, SAVING_AND_NEXT, FOUND, ADDED = "keys", "saving", "saving-and-next", "found", "added"
TAX_CODE = "112340"


@dataclass(frozen=True)
class Task:
    """One candidate of one query. `text` is the article at which Taraza opens it."""

    id: int
    judge: str
    query_id: int
    revision: int
    language: str
    wording: str
    need: str
    code: str
    title: str
    requisites: str
    text: str


type Given = tuple[int, str]  # a product's own id of a candidate, and the verdict on it


class Product(Protocol):
    """A running server that holds the job."""

    name: str
    database: str
    # A JavaScript function. It gives an id of the candidate on screen once that can be judged.
    shown: str
    # Pressed after the verdict's key, by a product that needs it.
    submit_key: str | None

    def client(self, judge: str) -> Client: ...

    def pages(self, slug: str, judge: str) -> list[tuple[str, int]]:
        """The path of each of a person's judging pages, with the number of candidates that it offers."""

    def share(self, slug: str, judge: str) -> list[int]:
        """The candidates that are this person's to judge."""

    def save(self, client: Client, candidate: int, verdict: str) -> None: ...

    def fetch_next(self, client: Client, slug: str, planned: int) -> int:
        """Fetch a candidate to judge: the planned one, unless the product chooses for itself."""

    def stored(self, slug: str) -> list[Given]:
        """Every verdict on record, oldest first."""
