from annotation.models import Release
from core import jobs
from core.models import Job
from evaluation import baselines, runs, tuning
from evaluation.models import Run, Tuning
from search.models import SystemVersion


@jobs.handler(Job.Kind.BASELINE)
def baseline(progress: jobs.Progress, slug: str, number: int) -> None:
    baselines.compute(Release.objects.get(set__slug=slug, number=number), progress)


@jobs.handler(Job.Kind.RUN)
def run(
    progress: jobs.Progress,
    slug: str,
    number: int,
    ticket: str,
    title: str,
    version_id: int = 0,
    source_id: int = 0,
) -> None:
    """Given a version to search with, or a run to rescore. `title` is for the pages that list the job."""
    release = Release.objects.get(set__slug=slug, number=number)
    if release.runs.filter(ticket=ticket).exists():
        return
    if source_id:
        runs.score_again(release, ticket, Run.objects.get(pk=source_id), progress)
    else:
        runs.search(release, ticket, SystemVersion.objects.get(pk=version_id), progress)


@jobs.handler(Job.Kind.TUNE)
def tune(progress: jobs.Progress, run_id: int, measure: str) -> None:
    tuning.compute(Tuning.objects.get(run=run_id, measure=measure), progress)
