"""Comparing stored runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from core import derived
from core.errors import Refused
from evaluation import storing
from evaluation.figures import charts, comparison, measures
from evaluation.models import Run, Tuning
from evaluation.runs import tried

MAX_RUNS = 10
LISTED = 50  # of the queries that lost most, and as many of those that gained most


def compare(runs: Sequence[Run], names: Sequence[str] = measures.LEADING) -> dict[str, Any]:
    """The first run is the base."""
    return in_detail(runs, names)[0]


def in_detail(runs: Sequence[Run], names: Sequence[str]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The comparison, and for each run but the base how its queries changed in each measure."""
    _check(runs, names)
    key = f"comparison:{','.join(str(run.pk) for run in runs)}:{','.join(dict.fromkeys(names))}"
    if not (kept := derived.get(key)):
        base, *others = reports = [storing.report(run) for run in runs]
        kept = [
            comparison.compare(list(zip(map(str, runs), reports, strict=True)), names),
            [{name: _changes(base, other, name) for name in names} for other in others],
        ]
        derived.keep({key: kept})
    compared, changes = kept
    return compared | {
        "corpus_changed": len({run.corpus_fingerprint for run in runs if run.version_id}) > 1,
        "systems_tried": tried(runs[0].release),
        "tuned_on_these_queries": [str(run) for run in runs if tuned_here(run)],
    }, changes


def tuned_here(run: Run) -> bool:
    """Whether a run's settings were fitted to its set's queries, which makes its figures too good."""
    tunings = Tuning.objects.filter(run__release__set=run.release.set_id, saved=run.version_id)
    return bool(run.version_id) and tunings.exists()


def _check(runs: Sequence[Run], names: Sequence[str]) -> None:
    if not 2 <= len(set(runs)) == len(runs) <= MAX_RUNS:
        raise Refused(_("Choose from 2 to %(limit)d different runs to compare.") % {"limit": MAX_RUNS})
    if len({run.release_id for run in runs}) > 1:
        raise Refused(_("These runs are on different releases. Rescore them on one, and compare those."))
    message = _("%(run)s has unsearched queries, so it cannot be compared.")
    if problems := [message % {"run": run} for run in runs if not run.complete]:
        raise Refused(*problems)
    if unknown := [name for name in names if name not in measures.STANDARD]:
        message = _("A run has no measure called %(name)s. It has %(known)s.")
        raise Refused(message % {"name": unknown[0], "known": ", ".join(measures.STANDARD)})


def _changes(base: Mapping[str, Any], other: Mapping[str, Any], name: str) -> dict[str, Any]:
    before = {row["id"]: row["measures"][name] for row in base["queries"]}
    rows = [
        {key: row[key] for key in ("id", "language", "query")} | {"was": was, "now": now, "change": now - was}
        for row in other["queries"]
        for was, now in [(before[row["id"]], row["measures"][name])]
    ]
    changed = sorted((row for row in rows if row["change"]), key=lambda row: row["change"])
    return {
        "chart": charts.differences({row["id"]: row["change"] for row in rows}),
        "changed": changed[:LISTED] + changed[LISTED:][-LISTED:],
        "unlisted": max(0, len(changed) - 2 * LISTED),
    }
