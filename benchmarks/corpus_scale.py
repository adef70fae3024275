"""Importing and searching the generated corpus: `python -m benchmarks.corpus_scale DATA ACTS`, embedded."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks import acts as generated
from benchmarks import questions, report
from benchmarks.store import TARAZA, Store

type Row = tuple[str, str, str]

CHANGES = 10  # enough to include the update that gathers the earlier ones
PROCESSES = 5
BASELINE = 50  # queries
REFERENCES = [
    "закон № 57",
    "постановление № 120 о порядке оплаты",
    "статья 2 указа № 311",
    "ст. 5 закона о труде",
]


def measure(store: Store, data: Path, acts: int) -> list[Row]:
    """Searches come before the changes and after them, since an updated index is searched another way."""
    return [
        *_import(store, generated.file(data, acts)),
        *_searches(store),
        *_changes(store, data),
        _search_row(
            "Lexical search after those, p95", store.call("corpus_scale", "timed", 10)["rest"], store
        ),
    ]


def _import(store: Store, corpus: Path) -> list[Row]:
    command = [*TARAZA, "import_corpus", "--lexical-only", str(corpus)]
    start, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile("w+") as output:
        with subprocess.Popen(command, env=store.env, stdout=output, stderr=output) as process:
            while process.poll() is None:
                peak = max(peak, _megabytes(process.pid))
                time.sleep(0.2)
        seconds = time.perf_counter() - start
        output.seek(0)
        said = output.read()
    if process.returncode or not (added := re.search(r"Fragments added: (\d+)", said)):
        sys.exit(f"taraza import_corpus failed:\n{said[-4000:]}")
    fragments, indexing = int(added[1]), store.call("corpus_scale", "indexing_seconds")
    rate = fragments / seconds
    return [
        (
            f"Import and index {fragments:,} fragments",
            f"{rate:,.0f} /s",
            report.target("4,000 /s", rate >= 4000),
        ),
        ("Of that, check and store", f"{fragments / (seconds - indexing):,.0f} /s", ""),
        ("Of that, index", f"{fragments / indexing:,.0f} /s", ""),
        ("Its peak memory, all processes", f"{peak:,.0f} MB", report.target("under 1 GB", peak < 1000)),
    ]


def _megabytes(pid: int) -> float:
    """Of a process and its children, without the mapped files that the kernel can take back."""
    with suppress(OSError):  # It has just ended.
        own = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return (int(own[1]) * 1024 / 1e6 if own else 0) + sum(map(_megabytes, map(int, children.split())))
    return 0


def _searches(store: Store) -> list[Row]:
    top, deep = store.call("corpus_scale", "timed", 10), store.call("corpus_scale", "timed", 100)
    baseline = (deep["first"] + statistics.fmean(deep["rest"]) * (BASELINE - 1)) / 1000
    process = statistics.median(_seconds(store, "search", each) for each in _queries()[:PROCESSES])
    return [
        _search_row("Lexical search, ten documents, p95", top["rest"], store),
        ("Its median", report.figure(statistics.median(top["rest"]), "ms"), ""),
        ("An act by its number or title, the slowest", report.figure(max(top["references"]), "ms"), ""),
        (
            "First search of a process",
            report.figure(top["first"], "ms"),
            report.target("1 s", top["first"] < 1000),
        ),
        (
            f"{BASELINE} exact searches, 100 documents",
            f"{baseline:.2f} s",
            report.target("2 s", baseline < 2),
        ),
        ("`taraza search`, the whole process", f"{process:.2f} s", ""),
    ]


def _search_row(what: str, times: list[float], store: Store) -> Row:
    bound, figure = 40 if "OPENSEARCH_URL" in store.env else 20, report.p95(times)
    return what, report.figure(figure, "ms"), report.target(f"{bound} ms", figure <= bound)


def _changes(store: Store, data: Path) -> list[Row]:
    amended = {record["document_code"]: record for record in generated.records(data, CHANGES)}
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "act.jsonl")
        for record in amended.values():
            path.write_text(json.dumps(record | {"text": f"{record['text']} Изменено."}))
            times.append(_seconds(store, "import_corpus", "--lexical-only", path))
    figure = f"{statistics.median(times):.2f} s; at most {max(times):.2f} s"
    return [("One changed act imported again", figure, report.target("2 s", max(times) <= 2))]


def _seconds(store: Store, *arguments: object) -> float:
    start = time.perf_counter()
    store.run(*arguments)
    return time.perf_counter() - start


def _queries(name: str = "test") -> list[str]:
    groups = questions.on_acts(questions.OWN / f"{name}.jsonl").values()
    return [labelled.query for group in groups for labelled in group]


def indexing_seconds() -> float:
    """Inside the store."""
    from core.models import Job

    job = Job.objects.filter(kind=Job.Kind.INDEX).latest("pk")
    assert job.finished_at
    return (job.finished_at - job.created_at).total_seconds()


def timed(k: int) -> dict[str, float | list[float]]:
    """Inside the store. Each query is timed once, after others have warmed the process and the engine."""
    from search import retrieval, systems

    version = systems.named("lexical")

    def milliseconds(text: str) -> float:
        start = time.perf_counter()
        retrieval.search(version, text, k=k, exact=k > 10)
        return (time.perf_counter() - start) * 1000

    first, *_warming = map(milliseconds, _queries("tuning"))
    rest, references = (list(map(milliseconds, texts)) for texts in (_queries(), REFERENCES))
    return {"first": first, "rest": rest, "references": references}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        embedded = Store(Path(home))
        embedded.run("migrate")
        print(
            report.table(
                ["Measure", "Figure", "Target"], measure(embedded, Path(sys.argv[1]), int(sys.argv[2]))
            )
        )
