"""Keeping the vectors in step with the corpus and with the systems' models.

A build fills a new index under a random name and then marks its row live, so nobody sees half of one.
What it has embedded is stored page by page, and the next build, resumed or not, embeds only the rest.
"""

import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction
from django.db.models import Q

from core import audit, jobs
from core.canonical import digest
from search import indexing, statuses, systems
from search.errors import SearchFailed
from search.locking import vectors_lock
from search.models import Corpus, Fragment, VectorIndex
from search.neural import embeddings, loading, stores, upkeep

if TYPE_CHECKING:
    from search.neural.runtime import Encoder

PAGE = 100  # fragments; an interruption loses at most these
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
        failed = {}
        # A reranker is fetched now, so that no search has to wait for it.
        for model in [*encoders, *rerankers]:
            try:
                if model in encoders:
                    _build(model, progress, force)
                else:
                    loading.reranker(model)
            except SearchFailed as failure:
                failed[model] = failure
        _drop_unused(encoders)
    # Both, because the fusion favours words, and a pool also needs what only meaning finds.
    for name in ("dense", "hybrid"):
        if systems.named(name).config.get("reranker") not in failed:
            systems.enlist(name)
    if failed:
        raise SearchFailed(*dict.fromkeys(map(str, failed.values())))


def _build(model: str, progress: jobs.Progress, force: bool) -> None:
    encoder, corpus, store = loading.encoder(model), Corpus.read(), stores.configured()
    live = VectorIndex.live(model)
    fresh = live and (live.encoder, live.corpus_fingerprint) == (encoder.fingerprint, corpus.fingerprint)
    if live and fresh and not force and store.holds(live.name, live.windows):
        return
    index = VectorIndex.objects.create(
        name=f"vectors_{secrets.token_hex(12)}", model=model, encoder=encoder.fingerprint, windows=0
    )
    index.windows = store.build(index.name, _pages(encoder, progress))
    # An import does not wait for this. If one came meanwhile, these vectors are behind from the start.
    if Corpus.read().fingerprint == corpus.fingerprint:
        index.corpus_fingerprint = corpus.fingerprint
    _publish(index)


def _pages(encoder: "Encoder", progress: jobs.Progress) -> Iterator[stores.Page]:
    searched = Fragment.objects.filter(edition__is_latest=True)
    done, total = 0, searched.count()
    columns = ("edition", "edition__document", "article", "edition__document__status", *embeddings.COLUMNS)
    for rows in indexing.pages(searched, *columns, size=PAGE):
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
def _publish(index: VectorIndex) -> None:
    VectorIndex.objects.filter(model=index.model).update(is_live=False)
    index.is_live = True
    index.save()
    after = {"model": index.model, "weights": index.encoder, "corpus": index.corpus_fingerprint}
    audit.record(audit.SITE, None, "vectors.built", "index", after={**after, "windows": index.windows})


def _drop_unused(models: list[str]) -> None:
    """A model that only earlier versions name keeps its vectors while a baseline could still need them."""
    wanted = Q(model__in=models) | Q(corpus_fingerprint=Corpus.read().fingerprint)
    for index in list(VectorIndex.objects.exclude(wanted & Q(is_live=True))):
        stores.configured().drop(index.name)
        index.delete()
