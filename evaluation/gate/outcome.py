"""Scoring both sides on the same labels, and finding the regressions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from core.errors import Refused
from evaluation.figures import comparison, measures, scoring
from evaluation.files import trec_files
from evaluation.gate.sides import Labels, Side

JUDGED = "Judged@10"
ROUNDING = 1e-9  # In floating point 0.8 - 0.78 is more than 0.02.


@dataclass(frozen=True)
class Outcome:
    release: Labels
    baseline: Side
    candidate: Side
    tolerance: float
    before: dict[str, Any]  # the baseline's evaluation JSON
    after: dict[str, Any]
    differences: dict[str, Any]  # the candidate's entry in `comparison.compare`

    @property
    def regressions(self) -> list[tuple[str, str]]:
        """Each as a language and a measure. The overall mean cannot fall further than every language does."""
        return [
            (language, name)
            for language, cells in self.differences["by_language"].items()
            for name, cell in cells.items()
            if -cell["difference"] > self.tolerance + ROUNDING
        ]


def decide(
    release: Labels, baseline: Side, candidate: Side, aliases: Mapping[str, str], tolerance: float
) -> Outcome:
    """An alias that is known anywhere holds for the labels and for both sides."""
    ids = [query.id for query in release.queries]
    known = {**baseline.aliases, **candidate.aliases, **aliases}
    reports = []
    for side in (baseline, candidate):
        if side.release not in (None, (release.slug, release.number)):
            raise Refused(
                f"{side.name} was not scored on {release.slug} v{release.number}, but on another release."
            )
        trec_files.require_match(ids, side.rankings, side.name)
        rankings = {query: side.rankings.get(query, []) for query in ids}
        reports.append(scoring.report(release.queries, rankings, [*measures.LEADING, JUDGED], known, ()))
    before, after = reports
    [differences] = comparison.compare([(baseline.name, before), (candidate.name, after)])["runs"]
    return Outcome(release, baseline, candidate, tolerance, before, after, differences)
