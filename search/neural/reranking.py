"""Scoring a short list with a cross-encoder, which reads the query and a window of each fragment together."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from search.models import Fragment
from search.neural import embeddings, loading
from search.neural.embeddings import Passage


def scores(
    config: Mapping[str, Any], query: str, vector: np.ndarray, fragments: Collection[int]
) -> dict[int, float]:
    """The logit of each fragment. `vector` is the query's, and chooses the window."""
    encoder = loading.encoder(config["encoder"])
    rows = Fragment.objects.filter(pk__in=fragments).values_list("pk", *embeddings.COLUMNS)
    passages = {pk: Passage.of(*columns) for pk, *columns in rows}
    stored = embeddings.stored(encoder.fingerprint, passages.values())

    def window(passage: Passage) -> str:
        if passage not in stored:  # imported with --lexical-only
            return passage.window(encoder.spans(*passage)[0])
        spans, vectors = stored[passage]
        return passage.window(spans[1 + np.argmax(vectors[1:] @ vector)])

    pairs = [(query, window(passage)) for passage in passages.values()]
    return dict(
        zip(passages, loading.reranker(config["reranker"]).scores(pairs) if pairs else [], strict=True)
    )
