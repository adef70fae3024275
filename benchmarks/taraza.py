"""Taraza as the measures see it: `taraza serve` on a new store that holds the job."""

import json
import re
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from benchmarks import servers
from benchmarks.client import Client
from benchmarks.job import Given, Task
from benchmarks.store import TARAZA, Store
from tests.stack import free_ports


class Taraza:
    name = "Taraza"
    submit_key: str | None = None
    # The script marks the current article, so the keys work by then.
    shown = """() => {
        const card = document.querySelector("[data-candidate]:has(section.current)");
        return card?.dataset.id;
    }"""

    def __init__(self, folder: Path, database_url: str) -> None:
        self.database = servers.POSTGRESQL if database_url else servers.SQLITE
        self.tasks: dict[str, list[Task]] = {}
        self._folder, [self._port], self._password = folder, free_ports(1), secrets.token_hex()
        self._store = Store(folder / "home", DATABASE_URL=database_url, TARAZA_NEURAL="false")
        self._clients: dict[str, Client] = {}
        self._user_ids: dict[Client, str] = {}

    def load(self, acts: Path, slugs: Sequence[str]) -> None:
        self._store.run("migrate")
        self._store.run("import_corpus", str(acts / "acts.jsonl.gz"))
        loaded = self._store.call("records", "load", str(acts / "questions.jsonl"), slugs, self._password)
        self.tasks = {slug: [Task(**task) for task in tasks] for slug, tasks in loaded.items()}
        self._revisions = {task.id: task.revision for tasks in self.tasks.values() for task in tasks}

    def serving(self) -> AbstractContextManager[int]:
        command = [*TARAZA, "serve", f"--port={self._port}"]
        return servers.serving(command, self._store.env, self._folder, self._port, "/healthz")

    def client(self, judge: str) -> Client:
        if judge not in self._clients:
            client = self._clients[judge] = Client(self._port, keep_alive=True)
            client.submit("/accounts/login/", username=judge, password=self._password)
            [self._user_ids[client]] = re.findall(r'<body data-user="(\d+)"', client.get("/").decode())
        self._clients[judge].close()  # The server drops a connection that has been idle.
        return self._clients[judge]

    def pages(self, slug: str, judge: str) -> list[tuple[str, int]]:
        pools = Counter(task.query_id for task in self.tasks[slug] if task.judge == judge)
        return [(self.page(query_id), size) for query_id, size in pools.items()]

    def page(self, query_id: int) -> str:
        return f"/queries/{query_id}/judge/"

    def card(self, candidate: int) -> str:
        return f"/candidates/{candidate}/"

    def share(self, slug: str, judge: str) -> list[int]:
        return [task.id for task in self.tasks[slug] if task.judge == judge]

    def save(self, client: Client, candidate: int, verdict: str) -> None:
        known = {"user": self._user_ids[client], "revision": self._revisions[candidate], "seen": 0}
        reply = json.loads(client.post(f"{self.card(candidate)}verdict/", verdict=verdict, **known))
        assert reply["mine"]["verdict"] == verdict

    def fetch_next(self, client: Client, slug: str, planned: int) -> int:
        assert b"data-candidate" in client.get(self.card(planned))
        return planned

    def stored(self, slug: str) -> list[Given]:
        """The run ends here unless the audit chains verify."""
        self._store.run("verify_audit")
        return [(candidate, verdict) for candidate, verdict in self._store.call("records", "verdicts", slug)]
