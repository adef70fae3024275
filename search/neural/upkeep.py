"""Asking for the corpus to be embedded, and telling whether it is. This loads no model."""

from core import jobs
from core.models import Job, User
from search.models import Corpus, SystemVersion, VectorIndex
from search.neural import loading

KINDS = (SystemVersion.Kind.DENSE, SystemVersion.Kind.HYBRID)


def request(actor: User | None, *, force: bool = False) -> Job | None:
    """Queue the embedding of whatever lacks it, if the extra is there and the corpus is not empty."""
    if not (loading.available() and Corpus.read().documents):
        return None
    # Builds take turns, and each that waits holds a worker's thread. One that waits will see this change too.
    pending = Job.objects.filter(kind=Job.Kind.EMBED, state__in=[Job.State.QUEUED, Job.State.RUNNING])
    if actor and pending.count() > 1 and (last := pending.latest("pk")).arguments["force"] >= force:
        return last
    return jobs.enqueue(Job.Kind.EMBED, actor, force=force)


def lacks_vectors(version: SystemVersion) -> bool:
    return version.kind in KINDS and not VectorIndex.live(version.config["encoder"])


def is_complete(versions: list[SystemVersion]) -> bool:
    """Whether the vectors that these systems search are those of the corpus as it is now."""
    fresh = VectorIndex.objects.filter(is_live=True, corpus_fingerprint=Corpus.read().fingerprint)
    return named_models(versions, "encoder") <= set(fresh.values_list("model", flat=True))


def named_models(versions: list[SystemVersion], role: str) -> set[str]:
    return {version.config.get(role, "") for version in versions if version.kind in KINDS} - {""}
