"""A release's baseline: its first run, on the system and corpus of the freeze."""

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import bundle
from annotation.models import Release
from core import audit, jobs
from core.accounts import require_engineer
from core.canonical import readable_json, sha256
from core.errors import Refused
from core.models import Job, User
from evaluation import measures, running
from evaluation.models import Run
from evaluation.scoring import Labelled
from search.errors import SearchFailed


def of(release: Release) -> Run | None:
    return Run.objects.filter(release=release, is_baseline=True).select_related("version__system").first()


def retry(actor: User | None, release: Release) -> None:
    require_engineer(actor)
    jobs.retry(actor, Job.objects.get(pk=release.baseline_job_id))


def compute(release: Release, progress: jobs.Progress) -> None:
    """The job. It saves a whole baseline or nothing, and does nothing once there is one."""
    if of(release):
        return
    corpus, index = release.corpus_fingerprint, release.index_fingerprint
    try:
        report = running.evaluate(
            release.version, corpus, index, _labels(release), measures.STANDARD, progress
        )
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

    content = readable_json({"set": release.set.slug, "release": release.number, **report}).encode()
    with transaction.atomic():
        audit.lock(release.set.chain)
        if of(release):  # A worker that was given up for lost got there first.
            return
        Run.objects.create(
            release=release,
            is_baseline=True,
            version=release.version,
            corpus_fingerprint=corpus,
            index_fingerprint=index,
            results=[
                {key: query[key] for key in ("id", "language", "query", "ranking")}
                for query in report["queries"]
            ],
            content=content,
        )
        after = {"release": release.number, "sha256": sha256(content)}
        audit.record(release.set.chain, None, "baseline.saved", release.subject, after=after)


def _labels(release: Release) -> list[Labelled]:
    return [
        Labelled(
            signed["id"],
            signed["language"],
            signed["query"],
            {entry["code"]: 0 for entry in signed["verdicts"]}
            | dict.fromkeys(bundle.relevant_codes(signed), 1),
        )
        for signed in release.read_json(bundle.EVIDENCE)
    ]
