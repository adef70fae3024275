"""Keeping the vectors in step with the corpus and with the systems' models.

A small change replaces its documents' windows in the live index, all at once. For any other, a build fills a
new index under a random name and then marks its row live. So nobody sees half of either.
What is embedded is stored page by page, and the next job, resumed or not, embeds only the rest.
"""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet

from core import audit, bulk, jobs
from core.canonical import digest
from search import statuses, systems
from search.errors import SearchFailed
from search.locking import vectors_lock
from search.models import Corpus, Document, Fragment, VectorIndex
from search.neural import embeddings, loading, stores, upkeep

if TYPE_CHECKING:
    from search.neural.runtime import Encoder

PAGE = 100  # fragments; an interruption loses at most these
WEAR = 0.2  # Once this share of an index has been replaced, a new one is quicker to make and to search.
REPEALED = 0.9999  # the length of its vectors, so that law in force wins a tie inside any index


def build(progress: jobs.Progress, force: bool) -> None:
    """The job. One bad model does not keep the others from being built."""
    loading.require()
    with vectors_lock():
        versions = systems.latest()
        encoders, rerankers = (
            sorted(upkeep.named_models(versions, role)) for role in ("encoder", "reranker")
        )
        _drop_unused(encoders)
        failed, rebuilt = {}, False
        for model in [*encoders, *rerankers]:
            try:
                if model in encoders:
                    rebuilt |= _update(model, progress, force)
                elif rebuilt or not loading.is_on_disk(model):
                    loading.reranker(model)  # Fetched and tried now, so that no search has to.
            except SearchFailed as failure:
                failed[model] = failure
        _drop_unused(encoders)
    # Both, because the fusion favours words, and a pool also needs what only meaning finds.
    for name in ("dense", "hybrid"):
        if systems.named(name).config.get("reranker") not in failed:
            systems.enlist(name)
    if failed:
        raise SearchFailed(*dict.fromkeys(map(str, failed.values())))


def load_models() -> None:
    """Those that fill pools, so that the first lock does not wait for them. None is fetched."""
    versions = systems.active() if loading.available() and VectorIndex.objects.exists() else []
    for role, load in (("encoder", loading.encoder), ("reranker", loading.reranker)):
        for model in filter(loading.is_on_disk, upkeep.named_models(versions, role)):
            load(model)


def _update(model: str, progress: jobs.Progress, force: bool) -> bool:
    """Returns whether that took a new index."""
    encoder, corpus, live = loading.encoder(model), Corpus.read(), VectorIndex.live(model)
    sound = live and not force and live.encoder == encoder.fingerprint and stores.configured().holds(live)
    if (
        live
        and sound
        and (live.corpus_fingerprint == corpus.fingerprint or _follow(live, corpus, encoder, progress))
    ):
        return False
    index = VectorIndex.objects.create(
        name=f"vectors_{secrets.token_hex(12)}",
        model=model,
        encoder=encoder.fingerprint,
        dimensions=encoder.dimensions,
    )
    batches = ([pk for (pk,) in rows] for rows in bulk.pages(_searched(), size=PAGE))
    index.windows = stores.configured().build(index, _pages(encoder, batches, progress, corpus.fragments))
    _publish(index, corpus)
    return True


def _follow(index: VectorIndex, corpus: Corpus, encoder: Encoder, progress: jobs.Progress) -> bool:
    """Replace the windows of the acts that have changed, unless that would wear the index out."""
    room = int(WEAR * index.windows) - index.replaced
    if index.revision is None or room < 0:
        return False
    changed = Document.objects.filter(revision__gt=index.revision, revision__lte=corpus.revision)
    theirs = _searched().filter(edition__document__in=changed).order_by()
    owners = dict(theirs.values_list("pk", "edition__document")[: room + 1])
    if (total := len(owners)) > room:
        return False
    # An act that an import changes just now leaves `changed`, and one with no text owns no fragment.
    fragments, documents = sorted(owners), sorted({*owners.values(), *changed.values_list("pk", flat=True)})
    batches = list(bulk.batches(fragments, PAGE))
    for _page in _pages(encoder, batches, progress, total):
        pass  # Embedded first, because the store may hold a transaction open while it takes them.
    pages = _pages(encoder, batches, lambda done, total: None, total)
    with stores.configured().replacing(index, documents, pages) as windows:
        index.windows, index.replaced = windows, index.replaced + total
        _publish(index, corpus)
    return True


def _searched() -> QuerySet[Fragment]:
    return Fragment.objects.filter(edition__is_latest=True)


def _pages(
    encoder: Encoder, batches: Iterable[Sequence[int]], progress: jobs.Progress, total: int
) -> Iterator[stores.Page]:
    done = 0
    columns = ("edition", "edition__document", "article", "edition__document__status", *embeddings.COLUMNS)
    for fragments in batches:
        rows = list(Fragment.objects.filter(pk__in=fragments).order_by("pk").values_list("pk", *columns))
        passages = [embeddings.Passage.of(*row[5:]) for row in rows]
        embedded = embeddings.complete(encoder, passages)
        vectors = [
            embedded[passage].vectors * np.float32(REPEALED if statuses.in_force(row[4]) is False else 1)
            for row, passage in zip(rows, passages, strict=True)
        ]
        places = np.array([(*row[:3], int(digest(row[2:4])[:15], 16)) for row in rows], stores.PLACE)
        yield stores.Page(places.repeat([len(each) for each in vectors]), np.concatenate(vectors))
        done += len(rows)
        progress(done, max(done, total))


@transaction.atomic
def _publish(index: VectorIndex, corpus: Corpus) -> None:
    # An import does not wait for this job. If one came meanwhile, these vectors are behind from the start.
    index.revision = corpus.revision
    index.corpus_fingerprint = corpus.fingerprint if Corpus.read().revision == corpus.revision else ""
    VectorIndex.objects.filter(model=index.model).update(is_live=False)
    index.is_live = True
    index.save()
    after = {"model": index.model, "weights": index.encoder, "corpus": index.corpus_fingerprint}
    audit.record(audit.SITE, None, "vectors.built", "index", after={**after, "windows": index.windows})


def _drop_unused(models: list[str]) -> None:
    """A model that only earlier versions name keeps its vectors while a baseline could still need them."""
    wanted = Q(model__in=models) | Q(corpus_fingerprint=Corpus.read().fingerprint)
    for index in list(VectorIndex.objects.exclude(wanted & Q(is_live=True))):
        stores.configured().drop(index)
        index.delete()
