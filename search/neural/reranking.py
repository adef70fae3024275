"""Ordering a short list with a cross-encoder, which reads the query and a fragment's window together."""

from collections.abc import Mapping
from math import log
from typing import Any

import numpy as np

from search import statuses
from search.models import Fragment
from search.neural import embeddings, loading
from search.neural.embeddings import Passage
from search.ranking import Match

REPEALED = 10  # logits that repealed law loses when its weight is 0


def rerank(
    config: Mapping[str, Any], query: str, vector: np.ndarray, fused: list[Match], wants_repealed: bool
) -> list[Match]:
    """`vector` is the query's, and chooses each fragment's window."""
    if not fused:
        return []
    encoder = loading.encoder(config["encoder"])
    fragments = Fragment.objects.filter(pk__in=[match.fragment_id for match in fused])
    rows = fragments.values_list("pk", "edition__document__status", *embeddings.COLUMNS)
    passages = {pk: Passage.of(*columns) for pk, _, *columns in rows}
    repealed = {pk for pk, status, *_ in rows if statuses.in_force(status) is False and not wants_repealed}
    stored = embeddings.stored(encoder.fingerprint, passages.values())

    def window(passage: Passage) -> str:
        if passage not in stored:  # imported with --lexical-only
            return passage.window(encoder.spans(*passage)[0])
        spans, vectors = stored[passage]
        return passage.window(spans[1 + np.argmax(vectors[1:] @ vector)])

    pairs = [(query, window(passages[match.fragment_id])) for match in fused]
    logits = loading.reranker(config["reranker"]).scores(pairs)
    penalty = REPEALED * (1 - config["repealed"])
    scored = [
        match._replace(
            score=logit - config["fused_rank"] * log(rank) - penalty * (match.fragment_id in repealed)
        )
        for rank, (match, logit) in enumerate(zip(fused, logits, strict=True), 1)
    ]
    return sorted(scored, key=lambda match: -match.score)
