"""What annotators wait for: a lock's first candidate, and a verdict among fifty people beside an import."""

import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import acts, report, steps
from benchmarks.client import Client, Failed
from benchmarks.site import JUDGE, Line, Site, line, timed
from benchmarks.store import TARAZA

QUESTIONS = Path(__file__).parent / "queries" / "test.jsonl"
SECONDS = 20
PAUSE = (1, 3)  # seconds between one person's verdicts; real judges take longer
NEW_ACTS = 20_000


def locking(site: Site) -> Iterator[Line]:
    """Locks a query in each open slot, and then takes them through the other steps."""
    client = site.client(JUDGE)
    asked = [json.loads(text) for text in QUESTIONS.read_text("utf-8").splitlines()]
    wordings = (question["query"] for question in asked if question["language"] == "ru")
    checks, locks, locked = [], [], []
    for slot, wording in zip(site.places["open_slots"], wordings, strict=False):
        need = {"wording": wording, "need": f"Нужно узнать: {wording}"}
        start = time.perf_counter()
        findings = client.post(f"/slots/{slot}/check/", **need).decode()
        checks.append((time.perf_counter() - start) * 1000)
        answered = re.findall(r'name="answered" value="([^"]+)"', findings)
        start = time.perf_counter()
        locked.append(_lock(client, slot, {**need, "answered": answered}))
        locks.append((time.perf_counter() - start) * 1000)
    yield line("Entry checks on a typed query, median", statistics.median(checks), 100)
    yield line("Lock to the first candidate's text, median", statistics.median(locks), 1000)
    yield line("Lock to the first candidate's text, slowest (the first)", max(locks), 1000)
    yield from steps.of_queries(site, locked)


def _lock(client: Client, slot: int, fields: dict[str, object]) -> int:
    """Returns the query's id."""
    choices = {"origin": "native_speaker", "kind": "situation", "law": "either", "public_only": "on"}
    client.post(f"/slots/{slot}/", lock="", **choices, **fields)
    workbench = client.location
    client.get(workbench)
    while not (pool := json.loads(client.get(workbench.replace("/judge/", "/pool/"))))["items"]:
        if not pool["searching"]:
            raise Failed(f"Nothing was pooled for {fields['wording']}")
        time.sleep(0.05)
    client.get(f"/candidates/{pool['items'][0]['id']}/")
    return pool["query"]


def crowd(site: Site, data: Path) -> Iterator[Line]:
    """Each person also fetches each candidate, as the workbench does. The import ends with the measure."""
    clients = {name: site.client(name) for name in site.places["unjudged"]}
    path = site.folder / "more.jsonl"
    with path.open("w", encoding="utf-8") as file:
        more = acts.records(data, NEW_ACTS, first=10**6)
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in more)

    def work(name: str) -> list[float]:
        client, draw, times = clients[name], random.Random(name), []
        time.sleep(draw.uniform(0, PAUSE[1]))
        for candidate, revision in site.places["unjudged"][name]:
            if time.monotonic() > deadline or importing.poll() is not None:
                break
            client.close()
            known = {"user": site.user_ids[client], "revision": revision, "seen": 0}
            times.append(
                timed(
                    partial(client.post, f"/candidates/{candidate}/verdict/", verdict="not_relevant", **known)
                )
            )
            client.get(f"/candidates/{candidate}/")
            time.sleep(draw.uniform(*PAUSE))
        return times

    before = site.store.call("large_set", "documents")
    command = [*TARAZA, "import_corpus", str(path)]
    with subprocess.Popen(command, env=site.store.env, stderr=subprocess.DEVNULL) as importing:
        while importing.poll() is None and site.store.call("large_set", "documents") == before:
            time.sleep(0.5)  # It checks the whole file before it writes.
        deadline = time.monotonic() + SECONDS
        with ThreadPoolExecutor(len(clients)) as threads:
            times = [each for theirs in threads.map(work, clients) for each in theirs]
        importing.terminate()
    yield line(f"Save a verdict, {len(clients)} people and an import, p95", report.p95(times), 50)
    yield line("The same, median", statistics.median(times))
