"""Starting and stopping the servers of a run."""

import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

from benchmarks.client import Client
from tests import stack

START_SECONDS = 300
SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"


class SyncingPostgreSQL(stack.PostgreSQL):
    """The tests' server skips fsync, which would flatter both products."""

    def prepare(self) -> list[str]:
        *shell, script = super().prepare()
        return [*shell, f"{script} -c fsync=on"]

    def new_database(self, name: str) -> str:
        with psycopg.connect(self.url, autocommit=True) as server:
            assert server.execute("SHOW fsync").fetchone() == ("on",)
            server.execute(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"


@contextmanager
def serving(
    command: Sequence[str | Path], env: Mapping[str, str], folder: Path, port: int, health: str
) -> Iterator[None]:
    """A web server that answers for as long as the block lasts."""
    log = folder / "server.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env=env, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not _answers(port, health):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"{command[0]} did not start:\n{log.read_text()[-4000:]}")
                time.sleep(0.2)
            yield
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()


def _answers(port: int, path: str) -> bool:
    try:
        Client(port, keep_alive=False).get(path)
    except OSError:
        return False
    return True
