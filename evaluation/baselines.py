"""A release's baseline: its first run, on the system and corpus of the freeze."""

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.models import Release
from core import jobs
from core.errors import Refused
from evaluation import assessing, running, runs, storing
from evaluation.models import Run
from search.errors import SearchFailed


def of(release: Release) -> Run | None:
    return release.runs.filter(is_baseline=True).select_related("version__system").first()


def compute(release: Release, progress: jobs.Progress) -> None:
    """The job. It saves a whole baseline or nothing, and does nothing once there is one."""
    if of(release):
        return
    run = Run(
        release=release,
        is_baseline=True,
        version=release.version,
        corpus_fingerprint=release.corpus_fingerprint,
        index_fingerprint=release.index_fingerprint,
    )
    queries = assessing.labels(release)
    try:
        with running.on_corpus(run.corpus_fingerprint, run.index_fingerprint):
            answers = running.search(release.version, queries, progress)
            storing.fill(run, queries, answers)
    except running.CorpusChanged as change:
        cure = _(
            "A baseline needs those of the freeze. An admin can freeze the same labels as the next release."
        )
        raise Refused(change, cure) from change
    except SearchFailed as failure:
        cure = _(
            "Retry once the search works. If the system of the freeze is gone for good, "
            "an admin can freeze the same labels as the next release."
        )
        raise Refused(failure, cure) from failure
    with transaction.atomic():
        storing.save(run, answers)
        runs.carry_over(release)
