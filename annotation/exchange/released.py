"""What the exports are made from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotation.bundle import Signed

type Verdict = Mapping[str, Any]


@dataclass(frozen=True)
class Released:
    """A release's stored manifest and evidence. Nothing that can still change goes into an export."""

    manifest: Mapping[str, Any]
    queries: Sequence[Signed]

    @property
    def name(self) -> str:
        return f"{self.manifest['set']}-v{self.manifest['release']}"

    @property
    def frozen_at(self) -> str:
        return self.manifest["frozen_at"]

    def labels(self) -> Iterator[tuple[Signed, Verdict]]:
        return ((query, entry) for query in self.queries for entry in query["verdicts"])


def grade(entry: Verdict) -> int:
    return int(entry["verdict"] == "relevant")
