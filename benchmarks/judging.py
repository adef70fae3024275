"""Taraza beside Label Studio on one judging job made from the real acts: see docs/benchmarks.md."""

import argparse
import os
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import browsing, label_studio, report, servers, throughput
from benchmarks.job import ADDED, FOUND, JUDGES, KEYS, SAVING, SAVING_AND_NEXT, TAX_CODE, Product
from benchmarks.label_studio import LabelStudio
from benchmarks.report import Row
from benchmarks.tab import chromium
from benchmarks.taraza import Taraza
from tests import stack

SETS = {"load": [SAVING, SAVING_AND_NEXT], "cold": [KEYS], "keys": [KEYS], "reader": [FOUND, ADDED]}
DELAYS = {0: "loopback", 100: "100 ms delay"}
ACTS = [
    ("Tax Code, Kyrgyz", TAX_CODE, "ky"),
    ("Tax Code, Russian", TAX_CODE, "ru"),
    ("A short act, Russian", "x-judge-honour", "ru"),
]
READABLE_MS = 200


@dataclass
class Run:
    """Both lists have SQLite first. A browser measure takes the first of each."""

    ours: Sequence[Taraza]
    peers: Sequence[Product]
    rows: list[Row] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)

    def load(self) -> None:
        """Also puts first the peer's database that serves one person quicker."""
        checks, alone = [], {}
        for slug, what in ((SAVING, "Judgments"), (SAVING_AND_NEXT, "Judgments with the next candidate")):
            results = {}
            for product in (*self.ours, *self.peers):
                result = results[product] = throughput.measure(product, slug, fetches=slug != SAVING)
                alone[product] = result.alone_ms
                rate = report.figure(result.per_second, "/s")
                waits = [report.figure(ms, "ms") for ms in (result.alone_ms, result.slowest_ms)]
                counts = (result.acknowledged, result.failed, result.lost, result.doubled)
                checks.append([what, f"{product.name}, {product.database}", rate, *waits, *counts])
                if product in self.ours and any(counts[1:]):
                    sys.exit(f"Taraza on {product.database} failed, lost or doubled a verdict: {result}")
            best = max((results[peer].per_second for peer in self.peers), default=None)
            for taraza in self.ours:
                measure = f"{what}, {len(JUDGES)} clients, {taraza.database}"
                aim = 200 if slug == SAVING else None
                self.rows.append(Row(measure, "/s", results[taraza].per_second, best, times=10, bound=aim))
        self.peers = sorted(self.peers, key=alone.__getitem__)
        heading = ["Load", "Product", "Rate", "Alone", "Slowest", "Acknowledged", "Failed", "Lost", "Doubled"]
        self.tables.append(report.table(heading, checks))

    def cold(self, browser: Browser) -> None:
        loads = [browsing.cold_load(browser, product) for product in self._pair()]
        early, whole = (
            [load.bytes_until_usable / 1000 for load in loads],
            [x.bytes_in_all / 1000 for x in loads],
        )
        self._add("Cold load, until the first candidate is usable", "ms", [load.ms for load in loads])
        self._add("Cold load, bytes until then", "KB", early, bound=200)
        self._add("Cold load, bytes with all that is fetched ahead", "KB", whole, bound=200)

    def keys(self, browser: Browser) -> None:
        timed = [browsing.key_to_next(browser, product, tuple(DELAYS)) for product in self._pair()]
        for delay, network in DELAYS.items():
            measure, times = f"Key to next candidate, {network}", [each[delay] for each in timed]
            self._add(f"{measure}, median", "ms", [*map(statistics.median, times)], times=10)
            self._add(f"{measure}, p95", "ms", [*map(report.p95, times)], bound=50)

    def reader(self, browser: Browser) -> None:
        taraza, rows = self.ours[0], []
        for slug, how in ((FOUND, "a search"), (ADDED, "its code")):
            for act, code, language in ACTS:
                pool = [task for task in taraza.tasks[slug] if task.language == language]
                [wanted] = [task for task in pool if task.code == code]
                times = browsing.opening(browser, taraza, pool, wanted)
                verdict = report.target(f"under {READABLE_MS} ms", max(times) < READABLE_MS)
                rows.append([act, how, *(report.figure(ms, "ms") for ms in times), verdict])
        heading = ["Readable at its best article", "Pooled by", "From navigation", "From a click", "Target"]
        self.tables.append(report.table(heading, rows))

    def _pair(self) -> list[Product]:
        return [self.ours[0], *self.peers[:1]]

    def _add(self, measure: str, unit: str, figures: Sequence[float], **targets: int) -> None:
        self.rows.append(Row(measure, unit, figures[0], figures[1] if self.peers else None, **targets))


def start(held: ExitStack, acts: Path, parts: Collection[str], with_peer: bool) -> Run:
    """Every server stays up for the whole run; an idle one takes next to no time of the cores."""
    urls: list[Callable[[str], str]] = [lambda name: ""]
    if "load" in parts:
        stack.install()
        urls.append(held.enter_context(servers.SyncingPostgreSQL(*stack.free_ports(1))).wait().new_database)

    def folder() -> Path:
        return Path(held.enter_context(tempfile.TemporaryDirectory(prefix="taraza-bench-")))

    ours = [Taraza(folder(), url("taraza")) for url in urls]
    peers = [LabelStudio(folder(), url("label_studio")) for url in urls if with_peer]
    slugs = list(dict.fromkeys(slug for part in parts for slug in SETS[part]))

    def prepare(product: Taraza | LabelStudio) -> None:
        if isinstance(product, Taraza):
            product.load(acts, slugs if product is ours[0] else SETS["load"])
        held.enter_context(product.serving())

    def give_job(peer: LabelStudio) -> None:
        for slug in slugs:
            if slug not in SETS["reader"]:
                peer.load(slug, ours[0].tasks[slug])

    with ThreadPoolExecutor() as threads:
        list(threads.map(prepare, [*ours, *peers]))
        list(threads.map(give_job, peers))
    return Run(ours, peers)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judging", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS, help="run just these parts")
    parser.add_argument("--no-peer", dest="peer", action="store_false", help="measure Taraza alone")
    options = parser.parse_args()
    acts = Path(os.environ.get("TARAZA_TEST_DATA", ""), "acts").resolve()
    if not all((acts / name).exists() for name in ("acts.jsonl.gz", "questions.jsonl")):
        parser.error("TARAZA_TEST_DATA must name a folder with acts/acts.jsonl.gz and acts/questions.jsonl.")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # so that the servers stop
    if options.peer:
        label_studio.install()

    began, load_before = time.monotonic(), os.getloadavg()[0]

    def announce(step: str) -> None:
        print(f"{time.monotonic() - began:4.0f} s  {step}", file=sys.stderr)

    with ExitStack() as held:
        browser = held.enter_context(chromium())
        announce("starting the servers and loading the job")
        run = start(held, acts, options.only, options.peer)
        for part in (part for part in SETS if part in options.only):
            announce(part)
            run.load() if part == "load" else getattr(run, part)(browser)
        setting = f"{report.hardware()}, Chromium {browser.version}."
    setting += f" Load average {load_before:.2f} before the run and {os.getloadavg()[0]:.2f} after it."
    if run.peers:
        setting += f" Label Studio's browser figures are on {run.peers[0].database}."
    heading = ["Measure", "Taraza", f"Label Studio {label_studio.VERSION}", "Ratio", "Target"]
    comparison = [report.table(heading, map(Row.cells, run.rows))] if run.rows else []
    print(setting, *comparison, *run.tables, sep="\n\n")
    announce("done")


if __name__ == "__main__":
    main()
