"""Every page, API read and command, in both modes, up to the ministry's size: see docs/benchmarks.md."""

import argparse
import os
import signal
import sys
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from annotation.sample import ACTS as SAMPLE
from benchmarks import commands, corpus_scale, reading, report, servers, steps, vector_scale, writing
from benchmarks.site import Line, Site, line, timed
from benchmarks.store import Store
from tests import stack

QUERIES = {"sample": 50, "real": 50, "20000": 500, "200000": 5000}  # in the large set, for each corpus
MODES = ("embedded", "server")
PARTS = ("reading", "commands", "backup", "hybrid", "writing")


def measure(mode: str, corpus: str, data: Path, parts: Collection[str], with_peer: bool) -> Iterator[Line]:
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="taraza-bench-")))
        urls = _servers(held) if mode == "server" else {}
        store = Store(folder / "home", TARAZA_NEURAL="false", **urls)
        store.run("migrate")
        if corpus.isdecimal():
            yield from corpus_scale.measure(store, data, int(corpus))
        else:
            acts = SAMPLE if corpus == "sample" else data / "acts" / "acts.jsonl.gz"
            yield line("`taraza import_corpus`", timed(partial(store.run, "import_corpus", acts)))
        site = Site(store, folder)
        yield from site.fill(data, QUERIES[corpus])
        if "commands" in parts:
            yield from commands.measure(site)
            yield from commands.starting(site, with_peer)
        if "backup" in parts:
            yield from commands.moving(site)
        with site.serving():
            if "reading" in parts:
                yield from reading.measure(site)
            if "writing" in parts:
                yield from writing.locking(site)
                yield from steps.of_the_chief(site)
        if "hybrid" in parts and corpus.isdecimal():
            yield from vector_scale.measure(store, data)
        if "writing" in parts:  # Last, because it leaves an import half done.
            with site.serving():
                yield from writing.crowd(site, data)


def _servers(held: ExitStack) -> dict[str, str]:
    stack.install()
    ports = stack.free_ports(4)
    opensearch = held.enter_context(servers.FullOpenSearch(*ports[:2]))
    postgres = held.enter_context(servers.SyncingPostgreSQL(ports[2]))
    return {
        "DATABASE_URL": postgres.wait().new_database("scale"),
        "REDIS_URL": held.enter_context(stack.Redis(ports[3])).wait().url,
        "OPENSEARCH_URL": opensearch.wait().url,
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument(
        "--corpus", nargs="+", choices=QUERIES, default=QUERIES, help="a number is of generated acts"
    )
    parser.add_argument("--mode", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run just these parts")
    parser.add_argument("--no-peer", dest="peer", action="store_false", help="do not start Label Studio")
    options = parser.parse_args()
    data = Path(os.environ.get("TARAZA_TEST_DATA", "")).resolve()
    if not (data / "acts" / "acts.jsonl.gz").exists():
        parser.error("TARAZA_TEST_DATA must name a folder with acts/acts.jsonl.gz.")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # so that the servers stop

    began, columns = time.monotonic(), [(mode, corpus) for mode in options.mode for corpus in options.corpus]
    figures: dict[str, dict[tuple[str, str], str]] = {}
    aims: dict[str, dict[str, str]] = {}  # by mode, on its last corpus
    for column in columns:
        for what, figure, aim in measure(*column, data, options.only, options.peer and column == columns[-1]):
            print(f"{time.monotonic() - began:5.0f} s", *column, what, figure, aim, sep="  ", file=sys.stderr)
            figures.setdefault(what, {})[column] = figure
            aims.setdefault(what, {})[column[0]] = aim
    heading = [
        "Measure",
        *(", ".join(column) for column in columns),
        *(f"Target, {mode}" for mode in options.mode),
    ]
    rows = [
        [
            what,
            *(cells.get(column, report.NONE) for column in columns),
            *(aims[what].get(mode, "") for mode in options.mode),
        ]
        for what, cells in figures.items()
    ]
    print(f"{report.hardware()}.", report.table(heading, rows), sep="\n\n")


if __name__ == "__main__":
    main()
