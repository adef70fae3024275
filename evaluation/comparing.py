"""Comparing stored runs."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from core.errors import Refused
from evaluation import comparison, measures, storing
from evaluation.models import Run, Tuning
from evaluation.runs import tried

MAX_RUNS = 10


def compare(runs: Sequence[Run], names: Sequence[str] = measures.LEADING) -> dict[str, Any]:
    """The first run is the base."""
    return of_reports(runs, reports(runs), names)


def reports(runs: Sequence[Run]) -> list[dict[str, Any]]:
    """The evaluation JSON of runs that may be compared."""
    if not 2 <= len(set(runs)) == len(runs) <= MAX_RUNS:
        raise Refused(_("Choose from 2 to %(limit)d different runs to compare.") % {"limit": MAX_RUNS})
    if len({run.release_id for run in runs}) > 1:
        raise Refused(_("These runs are on different releases. Rescore them on one, and compare those."))
    message = _("%(run)s has unsearched queries, so it cannot be compared.")
    if problems := [message % {"run": run} for run in runs if not run.complete]:
        raise Refused(*problems)
    return [storing.report(run) for run in runs]


def of_reports(runs: Sequence[Run], scored: Sequence[dict[str, Any]], names: Sequence[str]) -> dict[str, Any]:
    if unknown := [name for name in names if name not in measures.STANDARD]:
        message = _("A run has no measure called %(name)s. It has %(known)s.")
        raise Refused(message % {"name": unknown[0], "known": ", ".join(measures.STANDARD)})
    compared = comparison.compare(list(zip(map(str, runs), scored, strict=True)), names)
    return {
        **compared,
        "corpus_changed": len({run.corpus_fingerprint for run in runs if run.version_id}) > 1,
        "systems_tried": tried(runs[0].release),
        "tuned_on_these_queries": [str(run) for run in runs if tuned_here(run)],
    }


def tuned_here(run: Run) -> bool:
    """Whether a run's settings were fitted to its set's queries, which makes its figures too good."""
    tunings = Tuning.objects.filter(run__release__set=run.release.set_id, saved=run.version_id)
    return bool(run.version_id) and tunings.exists()
