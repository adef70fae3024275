"""Commands as whole processes, the server's start, and its memory beside Label Studio's."""

import statistics
import tempfile
import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import label_studio, report
from benchmarks.reading import API_RELEASE
from benchmarks.site import CHIEF, SLUG, SMALL, Line, Site, line, timed
from benchmarks.store import Store


def measure(site: Site) -> Iterator[Line]:
    run, out = site.store.run, site.folder / "export"
    yield line("`taraza --help`", statistics.median(timed(partial(run, "--help")) for _ in range(5)), 300)
    files = [
        f"{API_RELEASE}/{name}" for name in ("bundle.zip", "qrels.txt", "baseline.json", "baseline.trec")
    ]
    files.append(f"/api/v1/sets/{SMALL}/releases/1/relevance-set.json")
    bundle, qrels, baseline, trec, fifty = _download(site, files)
    commands: dict[str, list[object]] = {
        "migrate": [],
        "doctor": [],
        "create_token": [CHIEF],
        "search": ["срок исковой давности"],
        "export_release": [SLUG, "--to", out],
        "import_queries": [out / f"{SLUG}-v1-labels.xlsx", "--set", "copy"],
        "verify_audit": [],
        "verify": [bundle],
        "score": [qrels, trec],
        "compare": [qrels, trec, trec],
        "gate": ["--bundle", bundle, "--baseline", baseline, "--run", trec],
        "evaluate_relevance": [fifty],
    }
    for name, arguments in commands.items():
        yield line(f"`taraza {name}`", timed(partial(run, name, *arguments)))


def moving(site: Site) -> Iterator[Line]:
    """A backup, and its restore into an embedded store."""
    with tempfile.TemporaryDirectory(dir=site.folder) as folder:
        file, other = Path(folder, "backup"), Store(Path(folder, "home"), TARAZA_NEURAL="false")
        yield line("`taraza backup`", timed(partial(site.store.run, "backup", file)))
        yield line("`taraza restore`, with its index", timed(partial(other.run, "restore", file)))


def _download(site: Site, paths: Iterable[str]) -> Iterator[Path]:
    with site.serving():
        client = site.client(CHIEF)
        for path in paths:
            (file := site.folder / Path(path).name).write_bytes(client.get(path))
            yield file


def starting(site: Site, with_peer: bool) -> Iterator[Line]:
    start = time.perf_counter()
    with site.serving() as pid:
        yield line("`taraza serve` to the first page", (time.perf_counter() - start) * 1000, 2000)
        ours = max(map(_megabytes, _web_processes(pid)))
    aim = ""
    if with_peer:
        label_studio.install()
        (folder := site.folder / "peer").mkdir()
        with label_studio.LabelStudio(folder, "").serving() as pid:
            theirs = max(map(_megabytes, _web_processes(pid)))
        aim = report.target(f"half of Label Studio's {theirs:.0f} MB", ours <= theirs / 2)
    yield "Idle memory of a web process, resident", report.figure(ours, "MB"), aim


def _web_processes(pid: int) -> list[int]:
    children = map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
    return [pid, *(child for child in children if _command(child) == _command(pid))]


def _command(pid: int) -> bytes:
    return Path(f"/proc/{pid}/cmdline").read_bytes()


def _megabytes(pid: int) -> float:
    status = dict(entry.split(":", 1) for entry in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1024
