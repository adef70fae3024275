"""Commands as whole processes, the server's start, and its memory beside Label Studio's."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import label_studio, report
from benchmarks.site import CHIEF, SLUG, Line, Site, line, timed


def measure(site: Site) -> Iterator[Line]:
    run, out = site.store.run, site.folder / "export"
    yield line("`taraza --help`", statistics.median(timed(partial(run, "--help")) for _ in range(5)), 300)
    commands: dict[str, list[object]] = {
        "migrate": [],
        "doctor": [],
        "create_token": [CHIEF],
        "search": ["срок исковой давности"],
        "export_release": [SLUG, "--to", out],
        "import_queries": [out / f"{SLUG}-v1-labels.xlsx", "--set", "copy"],
        "verify_audit": [],
        "backup": [site.folder / "backup"],
    }
    for name, arguments in commands.items():
        yield line(f"`taraza {name}`", timed(partial(run, name, *arguments)))
    (site.folder / "backup").unlink()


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
