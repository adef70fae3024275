from core import jobs
from core.models import Job
from search import building, uploads
from search.neural import building as embedding

jobs.handler(Job.Kind.IMPORT)(uploads.load)
jobs.handler(Job.Kind.EMBED)(embedding.build)
jobs.warm_ups.append(embedding.load_models)


@jobs.handler(Job.Kind.INDEX)
def index(progress: jobs.Progress, force: bool = False) -> None:
    building.build(progress, force=force)
