from core import jobs
from core.models import Job
from search import indexing, uploads
from search.neural import building

jobs.handler(Job.Kind.IMPORT)(uploads.load)
jobs.handler(Job.Kind.EMBED)(building.build)
jobs.warm_ups.append(building.load_models)


@jobs.handler(Job.Kind.INDEX)
def index(progress: jobs.Progress, force: bool = False) -> None:
    indexing.build(progress, force=force)
