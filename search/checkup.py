"""The checks of the engine, its index, the models, their vectors and the team's own systems."""

from collections.abc import Iterator

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.health import Check, Finding, room
from core.models import Job
from search import indexing, retrieval, systems
from search.engines.opensearch import OpenSearchEngine
from search.errors import SearchFailed
from search.models import System, SystemVersion, VectorIndex
from search.neural import loading, stores, upkeep


def engine() -> Iterator[Finding]:
    if not settings.OPENSEARCH_URL:
        return
    cluster = OpenSearchEngine(settings.OPENSEARCH_URL)
    cure = _("Start OpenSearch there, or correct OPENSEARCH_URL. Judging goes on meanwhile.")
    nodes = cluster.nodes()
    for address in (address for address, answers in nodes.items() if not answers):
        yield Finding(_("OpenSearch does not answer at %(address)s.") % {"address": address}, cure)
    if any(nodes.values()):
        for free, total in cluster.disks():
            yield from room("OpenSearch", free, total)


def index() -> Iterator[Finding]:
    state = indexing.state()
    rebuild = _("Rebuild the index on the Corpus page, or run `taraza import_corpus` again.")
    if not state.documents:
        cure = _("Upload acts on the Corpus page, or run `taraza import_corpus`.")
        yield Finding(_("The corpus is empty."), cure, fault=False, page="corpus")
    elif not state.complete:
        yield _behind(
            _("The search index does not hold the whole corpus."), rebuild, Job.Kind.IMPORT, Job.Kind.INDEX
        )
    elif settings.OPENSEARCH_URL and not any(OpenSearchEngine(settings.OPENSEARCH_URL).nodes().values()):
        yield Finding(_("The index cannot be read while OpenSearch is down."), _("Start OpenSearch."))
    elif indexing.needs_building():
        yield Finding(_("The search index is missing or damaged."), rebuild, page="corpus")


def models() -> Iterator[Finding]:
    """This loads no model."""
    versions = [version for version in _active() if version.kind in upkeep.KINDS]
    if versions and not loading.available():
        what = _("These systems need the neural extra, which is missing or switched off: %(names)s.")
        cure = _("Install it and leave TARAZA_NEURAL unset, or deactivate them on the Systems page.")
        yield Finding(
            what % {"names": ", ".join(each.system.name for each in versions)}, cure, page="systems"
        )
        return
    rebuild = _("Rebuild the index on the Corpus page. That also fetches models and embeds the corpus.")
    encoders = upkeep.named_models(versions, "encoder")
    for model in sorted(encoders | upkeep.named_models(versions, "reranker")):
        if not loading.is_on_disk(model):
            what = _("The model %(name)s is not on this machine.") % {"name": model}
            cure = _("Put it in its folder or in HF_HOME. Rebuilding the index fetches a model from the hub.")
            yield Finding(what, cure, page="corpus")
    for model in sorted(encoders):
        live = VectorIndex.live(model)
        whole = live and stores.configured().holds(live)
        if not (live and whole and live.corpus_fingerprint == indexing.state().corpus_fingerprint):
            what = _("The vectors of %(name)s do not cover the whole corpus.") % {"name": model}
            yield _behind(what, rebuild, Job.Kind.IMPORT, Job.Kind.EMBED)


def own_systems() -> Iterator[Finding]:
    for version in _active():
        if version.kind in (SystemVersion.Kind.HTTP, SystemVersion.Kind.OPENSEARCH):
            try:
                retrieval.search(version, retrieval.PROBE, k=1)
            except SearchFailed as failure:
                what = _("%(system)s does not answer: %(error)s") % {"system": version, "error": failure}
                yield Finding(
                    what, _("Start it, or correct or deactivate it on the Systems page."), page="systems"
                )


def _active() -> list[SystemVersion]:
    """Asking a new store for its systems would install them, and a check writes nothing."""
    return systems.active() if System.objects.exists() else []


def _behind(what: str, cure: str, *curing: Job.Kind) -> Finding:
    if Job.objects.filter(kind__in=curing, state__in=Job.PENDING).exists():
        return Finding(what, _("A job is seeing to it. Wait for it to finish."), fault=False, page="corpus")
    return Finding(what, cure, page="corpus")


CHECKS = [
    Check(gettext_lazy("Search engine"), engine, reads_records=False),
    Check(gettext_lazy("Search index"), index),
    Check(gettext_lazy("Models and vectors"), models),
    Check(gettext_lazy("The team's own systems"), own_systems),
]
