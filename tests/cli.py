"""Running `taraza …` as a user does: a separate process, on a fresh store of its own."""

import itertools
import os
import re
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis
from django.conf import settings

from tests.store import drop_indexes

TARAZA = [sys.executable, str(settings.BASE_DIR / "manage.py")]
_redis_numbers = itertools.count(1)


@contextmanager
def running(command, **options):
    """A process that is stopped when the block ends."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


class Service:
    """A long-running `taraza …` on the suite's store, which can be stopped and started again."""

    def __init__(self, *arguments, env=None, **options):
        self.command = [*TARAZA, *map(str, arguments)]
        self.options = {"env": os.environ | (env or {}), **options}
        self._undo = ExitStack()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        self.process = self._undo.enter_context(running(self.command, **self.options))
        return self

    def stop(self):
        self._undo.close()


def site_url(process):
    """Read a server's stdout up to the line that gives its address, which has no closing slash."""
    for line in process.stdout:
        if match := re.fullmatch(r"Taraza is at (\S+)/\n", line):
            return match[1]
    raise AssertionError(f"The server ended with status {process.wait()} before it gave its address.")


def eventually(condition, timeout=90):
    """The first true value of `condition()`. The timeout only keeps a failure from hanging."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


class Installation:
    """A new, unmigrated store in the suite's mode, under the product's own settings.

    In server mode it has its own database and Redis number. OpenSearch is shared, and emptied afterwards.
    """

    def __init__(self, folder):
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.env = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"}
        self.env |= {"TARAZA_HOME": str(self.home), "TARAZA_TEST_HOME": str(self.home)}

    def __enter__(self):
        self._undo = ExitStack()
        self._undo.callback(drop_indexes)
        if settings.DATABASE_URL:
            name = f"taraza_{uuid.uuid4().hex}"
            on_server(f"CREATE DATABASE {name}")
            self._undo.callback(on_server, f"DROP DATABASE {name} WITH (FORCE)")
            self.configure(DATABASE_URL=_with_path(settings.DATABASE_URL, name))
        if settings.REDIS_URL:
            url = _with_path(settings.REDIS_URL, next(_redis_numbers))
            self._undo.callback(self._undo.enter_context(redis.Redis.from_url(url)).flushdb)
            self.configure(REDIS_URL=url)
        return self

    def __exit__(self, *exception):
        self._undo.close()

    def configure(self, **variables):
        """Set variables for later commands, under both the product's settings and the suite's."""
        for name, value in variables.items():
            self.env[name] = self.env[f"TARAZA_TEST_{name}"] = str(value)

    def run(self, *arguments, check=True):
        """Run a command to its end. Unless `check` is false, it must succeed."""
        command = [*TARAZA, *map(str, arguments)]
        options = {"env": self.env, "cwd": self.folder, "stdin": subprocess.DEVNULL, "timeout": 600}
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert not (check and result.returncode), result.stderr
        return result

    def start(self, *arguments, **options):
        """Start a command, with stdout piped. It is stopped with the installation at the latest."""
        command = [*TARAZA, *map(str, arguments)]
        options = {"env": self.env, "cwd": self.folder, "stdout": subprocess.PIPE} | options
        return self._undo.enter_context(running(command, **options))

    def python(self, code):
        """What this code prints when run in the store's Django shell, where the models are imported."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()


def _with_path(url, path):
    return urlsplit(url)._replace(path=f"/{path}").geturl()


def on_server(statement):
    with psycopg.connect(settings.DATABASE_URL, autocommit=True) as server:
        server.execute(statement)
