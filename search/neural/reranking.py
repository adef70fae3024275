"""Ordering a short list with a cross-encoder, which reads the query and a fragment's window together."""

from collections.abc import Mapping
from math import log
from typing import Any

import numpy as np

from search import analysis, statuses
from search.models import Fragment
from search.neural import embeddings, loading
from search.neural.embeddings import Embedded, Passage
from search.ranking import Match

REPEALED = 10  # logits that repealed law loses when its weight is 0
PREFIX = 5  # letters of a token by which a window is said to share it


def rerank(
    config: Mapping[str, Any], query: str, vector: np.ndarray, fused: list[Match], wants_repealed: bool
) -> list[Match]:
    """A fragment scores as the better of its opening, which states the rule, and its best window."""
    if not fused:
        return []
    encoder = loading.encoder(config["encoder"])
    fragments = Fragment.objects.filter(pk__in=[match.fragment_id for match in fused if match.fragment_id])
    rows = fragments.values_list("pk", "edition__language", "edition__document__status", *embeddings.COLUMNS)
    passages = {row[0]: Passage.of(*row[3:]) for row in rows}
    stored = embeddings.stored(encoder.fingerprint, passages.values())
    windows, penalties = {}, {}
    for pk, language, status, *_ in rows:
        passage = passages[pk]
        embedded = stored.get(passage)
        if not embedded:  # imported with --lexical-only
            spans = encoder.spans(*passage)
            embedded = Embedded(spans, np.zeros((len(spans), len(vector))))
        best = _best_window(query, vector, language, passage.text, embedded)
        windows[pk] = [passage.window(embedded.spans[n]) for n in (0, best)]
        unwanted = statuses.in_force(status) is False and not wants_repealed
        penalties[pk] = REPEALED * (1 - config["repealed"]) * unwanted

    texts = sorted({text for its in windows.values() for text in its})
    scores = loading.reranker(config["reranker"]).scores([(query, text) for text in texts])
    logits = dict(zip(texts, scores, strict=True))
    scored = [
        Match(
            unit,
            max(logits[text] for text in windows[pk]) - penalties[pk] - config["fused_rank"] * log(rank),
            pk,
        )
        for rank, (unit, _, pk) in enumerate(fused, 1)
    ]
    return sorted(scored, key=lambda match: -match.score)


def _best_window(query: str, vector: np.ndarray, language: str, text: str, embedded: Embedded) -> int:
    """By shared words, which choose better than a small encoder does; by meaning if there are none."""

    def prefixes(of: str) -> set[str]:
        return {token[:PREFIX] for token in analysis.tokens(of, language)}

    asked = prefixes(query)
    shared = [len(asked & prefixes(text[start:end])) for start, end in embedded.spans]
    return int(np.argmax(shared if any(shared) else embedded.vectors @ vector))
