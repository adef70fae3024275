"""Judgments a second, with every judge at work in one set at once."""

import random
import statistics
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from benchmarks.client import Client, Failed
from benchmarks.job import JUDGES, SEED, VERDICTS, Given, Product

SECONDS = 6
WARM_UP = 3  # untimed judgments by each person, one person at a time


@dataclass(frozen=True)
class Throughput:
    per_second: float
    alone_ms: float  # the median of the warm-up
    slowest_ms: float
    acknowledged: int
    failed: int
    lost: int
    doubled: int


class _Judge:
    def __init__(self, product: Product, slug: str, name: str, fetches: bool) -> None:
        self.product, self.slug, self.name, self.fetches = product, slug, name, fetches
        self.waiting = product.share(slug, name)[::-1]
        self.acknowledged: list[Given] = []
        self.failed = 0
        self._random = random.Random(f"{SEED} {name}")

    def judge_one(self, client: Client) -> float:
        """Returns the milliseconds that it took."""
        start = time.perf_counter()
        candidate, verdict = self.waiting.pop(), self._random.choice(VERDICTS)
        try:
            if self.fetches:
                candidate = self.product.fetch_next(client, self.slug, candidate)
            self.product.save(client, candidate, verdict)
            self.acknowledged.append((candidate, verdict))
        except Failed:
            self.failed += 1
        return (time.perf_counter() - start) * 1000

    def work(self, deadline: float, finished: threading.Event) -> float:
        """Returns the longest wait. All stop when the first runs out, so that the load never thins."""
        client, slowest = self.product.client(self.name), 0.0
        while self.waiting and time.perf_counter() < deadline and not finished.is_set():
            slowest = max(slowest, self.judge_one(client))
        finished.set()
        return slowest


def measure(product: Product, slug: str, *, fetches: bool) -> Throughput:
    judges = [_Judge(product, slug, name, fetches) for name in JUDGES]
    alone = [judge.judge_one(product.client(judge.name)) for judge in judges for _ in range(WARM_UP)]
    untimed = sum(len(judge.acknowledged) for judge in judges)

    start, finished = time.perf_counter(), threading.Event()
    with ThreadPoolExecutor(len(judges)) as threads:
        slowest = max(threads.map(lambda judge: judge.work(start + SECONDS, finished), judges))
    elapsed = time.perf_counter() - start

    acknowledged = [given for judge in judges for given in judge.acknowledged]
    stored = product.stored(slug)
    return Throughput(
        per_second=(len(acknowledged) - untimed) / elapsed,
        alone_ms=statistics.median(alone),
        slowest_ms=slowest,
        acknowledged=len(acknowledged),
        failed=sum(judge.failed for judge in judges),
        lost=(Counter(acknowledged) - Counter(stored)).total(),
        doubled=len(stored) - len(dict(stored)),
    )
