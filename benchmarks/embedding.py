"""The neural runtime and the vector index. Each function runs inside a store that holds the real acts."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from search.kinds import dense
from search.models import Fragment
from search.neural import embeddings, loading
from search.ranking import Question

ROUNDS = 3


def speed(fragments: int = 300) -> dict[str, float]:
    """Windows a second, ours and stock sentence-transformers', and the mean cosine between their vectors."""
    from sentence_transformers import SentenceTransformer

    ours, stock = (
        loading.encoder(loading.ENCODER),
        SentenceTransformer(loading.ENCODER, local_files_only=True),
    )
    rows = Fragment.objects.filter(edition__is_latest=True).order_by("pk").values_list(*embeddings.COLUMNS)
    passages = [embeddings.Passage.of(*row) for row in random.Random(0).sample(list(rows), fragments)]
    texts = [passage.window(span) for passage in passages for span in ours.spans(*passage)]
    runs: dict[str, Callable] = {"ours": ours.passages, "stock": stock.encode}
    rates, vectors = dict.fromkeys(runs, 0.0), {}
    for _ in range(ROUNDS):  # In turns, and the best of each, so that neither pays for warming up.
        for name, run in runs.items():
            started = time.perf_counter()
            vectors[name] = run(texts)
            rates[name] = max(rates[name], len(texts) / (time.perf_counter() - started))
    cosines = (vectors["ours"] * vectors["stock"]).sum(1) / np.linalg.norm(vectors["stock"], axis=1)
    return {**rates, "windows": len(texts), "cosine": float(cosines.mean())}


def recall(queries: Sequence[str]) -> float:
    """The share of the exact top 10 articles that the configured store's index finds for these queries."""

    def top(question: Question) -> set[str]:
        return {match.id for match in dense.search(loading.ENCODER, question).matches}

    questions = [Question(text, by="article") for text in queries]
    return fmean(len(top(each) & top(replace(each, exact=True))) / each.k for each in questions)
