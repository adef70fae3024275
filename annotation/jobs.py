from annotation import meanings, pooling
from core import jobs
from core.models import Job


@jobs.handler(Job.Kind.POOL)
def pool(progress: jobs.Progress, search_id: int, version_id: int) -> None:
    pooling.retrieve(search_id, version_id)
    progress(1, 1)


@jobs.handler(Job.Kind.MEANING)
def meaning(progress: jobs.Progress, query_id: int) -> None:
    meanings.compare(query_id)
    progress(1, 1)
