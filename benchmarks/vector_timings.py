"""What `vector_scale` times. Each function runs inside a store whose embeddings are filled."""

import json
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import acts, questions
from core import jobs
from search import corpus, retrieval, systems
from search.kinds import dense, hybrid
from search.models import Edition, Fragment, VectorIndex
from search.neural import embeddings, loading, upkeep
from search.ranking import Filters, Question

QUERIES = 100
FEWER = 20  # for the searches that may read every vector in the database
ARTICLES = 5  # of the act that changes, at least; each of them does


def building() -> dict[str, float]:
    loading.encoder(loading.ENCODER), loading.reranker(loading.RERANKER)
    memory = [_megabytes()]
    seconds = _seconds(partial(_embed, lambda done, total: memory.append(_megabytes()), force=True))
    windows = VectorIndex.objects.get(model=loading.ENCODER).windows
    return {"seconds": seconds, "megabytes": max(memory) - memory[0], "windows": windows}


def searching(data: str) -> dict[str, Any]:
    paths = Path(data, "acts", "questions.jsonl"), questions.OWN / "test.jsonl"
    labelled = [each for path in paths for group in questions.on_acts(path).values() for each in group]
    warm, *asked = (Question(each.query, each.language) for each in labelled[::2][: QUERIES + 1])
    reranking, fusing = systems.named("hybrid"), systems.named("hybrid")
    fusing.config = {**fusing.config, "short_list": 0}

    def times(search: Callable[[Question], object], some: Sequence[Question]) -> list[float]:
        search(warm)
        return [_seconds(partial(search, question)) for question in some]

    def half(question: Question, **how: Any) -> list[str]:
        found = dense.search(loading.ENCODER, replace(question, k=hybrid.FUSED, **how))
        return [match.id for match in found.matches[: question.k]]

    few = asked[:: len(asked) // FEWER]
    return {
        "fused": times(partial(retrieval.rank, fusing), asked),
        "reranked": times(partial(retrieval.rank, reranking), asked),
        "dense": times(half, asked),
        "filtered": times(partial(half, filters=Filters(type="Закон")), few),
        "exact": times(partial(half, exact=True), few),
        "recall": fmean(len({*half(each)} & {*half(each, exact=True)}) / each.k for each in few),
    }


def changing(data: str) -> dict[str, float]:
    """Embedding is timed apart, and then the job, which finds those embeddings stored."""
    took = _seconds(partial(loading.encoder, loading.ENCODER))
    encoder = loading.encoder(loading.ENCODER)
    record = next(each for each in acts.records(Path(data), 1000) if f"Статья {ARTICLES}." in each["text"])
    editions = Edition.objects.filter(document__code=record["document_code"])
    number = editions.count()
    record["edition"] = str(date(2100, 1, 1) + timedelta(number))
    record["text"] = record["text"].replace("\n1. ", f"\n1. В редакции № {number}: ")
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file, jobs.inline():
        print(json.dumps(record), file=file, flush=True)
        corpus.import_files(None, [file.name])
    rows = Fragment.objects.filter(edition=editions.latest("pk")).values_list(*embeddings.COLUMNS)
    passages = [embeddings.Passage.of(*row) for row in rows]
    return {
        "loading": took,
        "windows": sum(len(encoder.spans(*passage)) for passage in passages),
        "embedding": _seconds(partial(embeddings.complete, encoder, passages)),
        "index": _seconds(partial(_embed, lambda done, total: None)),
    }


def _embed(progress: jobs.Progress, *, force: bool = False) -> None:
    with jobs.inline(progress):
        job = upkeep.request(None, force=force)
    assert job, "The neural extra is needed."
    job.refresh_from_db()
    assert not job.failed, job.error


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _megabytes() -> float:
    """Of the process's own memory, without the files that it has mapped."""
    return int(re.findall(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000
