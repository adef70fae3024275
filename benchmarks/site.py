"""A running server on a store that `large_set` has filled, and the people who use it."""

import re
import secrets
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from benchmarks import report, servers
from benchmarks.client import Client
from benchmarks.store import TARAZA, Store
from tests.stack import free_ports

SLUG, SMALL = "large", "fifty"
JUDGE, CHIEF = "judge0", "chief"

type Line = tuple[str, str, str]  # what, its figure, its target


class Site:
    def __init__(self, store: Store, folder: Path) -> None:
        self.store, self.folder, [self.port] = store, folder, free_ports(1)
        self.password = secrets.token_hex()
        self.places: dict[str, Any] = {}
        self.user_ids: dict[Client, str] = {}

    def fill(self, data: Path, queries: int) -> list[Line]:
        def call(function: str, *arguments: object) -> Any:
            return self.store.call("large_set", function, *arguments)

        call("hire", self.password)
        lines = []
        for slug, size in ((SMALL, 50), (SLUG, queries)):
            call("fill", slug, size, str(data))
            call("analyse")
            took, which = call("release", slug), "50 queries" if slug == SMALL else "the large set"
            lines += [
                line(f"Freeze of {which}", took["freeze"] * 1000, 1000 if slug == SMALL else None),
                line(
                    f"Lexical baseline of {which}", took["baseline"] * 1000, 2000 if slug == SMALL else None
                ),
            ]
        call("reopen", SLUG)
        call("analyse")
        self.places = call("places", SLUG)
        return lines

    def serving(self) -> AbstractContextManager[int]:
        command = [*TARAZA, "serve", f"--port={self.port}"]
        return servers.serving(command, self.store.env, self.folder, self.port, "/accounts/login/")

    def client(self, username: str) -> Client:
        client = Client(self.port, keep_alive=True)
        client.submit("/accounts/login/", username=username, password=self.password)
        [self.user_ids[client]] = re.findall(r'<body data-user="(\d+)"', client.get("/guide/").decode())
        client.close()  # The server drops a connection that has been idle.
        return client


def line(what: str, milliseconds: float, most: int | None = None) -> Line:
    aim = report.target(f"{most:,} ms", milliseconds <= most) if most else ""
    return what, report.figure(milliseconds, "ms"), aim


def timed(action: Callable[[], object]) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000
