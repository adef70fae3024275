from annotation.models import Release
from core import jobs
from core.models import Job
from evaluation import baselines


@jobs.handler(Job.Kind.BASELINE)
def baseline(progress: jobs.Progress, slug: str, number: int) -> None:
    baselines.compute(Release.objects.get(set__slug=slug, number=number), progress)
