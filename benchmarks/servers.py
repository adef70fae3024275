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
) -> Iterator[int]:
    """A web server that answers for as long as the block lasts. Gives its process's id."""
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
                time.sleep(0.02)
            yield process.pid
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


class FullOpenSearch(stack.OpenSearch):
    """With the heap of the compose file, and the compiler that the tests turn off to start sooner."""

    def prepare(self) -> list[str]:
        hasty = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")
        return [str(part).replace("512m", "1g") for part in super().prepare() if part not in hasty]
