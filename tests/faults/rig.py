"""Web servers and workers of a test's own, and the means to catch them in the middle of their work."""

import json
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import requests
from django.conf import settings
from django.db import connection
from django.test import Client
from django.utils import timezone

from core import audit
from core.models import AuditChain, AuditEvent, Job
from tests import cli, stack


class Trap:
    """Stops a process just after an SQL statement that matches, with its transaction open."""

    def __init__(self, folder):
        self.folder, self.armed = folder, folder / "armed"

    def set(self, pattern):
        draft = self.folder / "draft"
        draft.write_text(pattern)
        draft.rename(self.armed)

    def wait(self, count=1):
        cli.eventually(lambda: len(list(self.folder.glob("caught-*"))) >= count)

    def release(self):
        self.armed.unlink()
        for mark in self.folder.glob("caught-*"):
            mark.unlink()


class Process:
    def __init__(self, arguments, env):
        self.log = []
        reading, writing = os.pipe()  # A file would suffer from a full disk.
        options = {"stdout": subprocess.PIPE, "stderr": writing, "start_new_session": True}
        self.service = cli.Service(*arguments, env=env, **options).start()
        os.close(writing)
        threading.Thread(target=self._listen, args=[reading], daemon=True).start()

    def kill(self):
        """kill -9, of its children too."""
        if self.service.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.service.process.pid, signal.SIGKILL)
            self.service.stop()

    def said(self, words):
        """The lines of its log with these words in their message."""
        return [line for line in map(json.loads, [*self.log]) if words in line["message"]]

    def _listen(self, pipe):
        with os.fdopen(pipe) as lines:
            for line in lines:
                self.log.append(line)


class Visitor(requests.Session):
    """A logged-in person at a real server. It follows no redirect."""

    def __init__(self, web, person):
        super().__init__()
        client = Client()
        client.force_login(person)
        self.web, self.person = web, person
        self.headers.update({"X-CSRFToken": "t" * 32, "Connection": "close"})
        self.cookies.update({"csrftoken": "t" * 32, "sessionid": client.cookies["sessionid"].value})

    def request(self, method, path, **options):
        options |= {"allow_redirects": False, "timeout": 60}
        return super().request(method, self.web.url + path, **options)

    def judge(self, query, candidate, verdict, seen=0):
        fields = {"user": self.person.pk, "revision": query.revision, "seen": seen, "verdict": verdict}
        return self.post(f"/candidates/{candidate.pk}/verdict/", data=fields)


class Rig(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.trap, self.processes = Trap(folder), []
        self.env = {"DJANGO_SETTINGS_MODULE": "tests.faults.settings", "TARAZA_TEST_TRAP": str(folder)}
        self.background = ThreadPoolExecutor(32)

    def close(self):
        for process in self.processes:
            process.kill()
            print(*process.log)  # pytest shows it if the test has failed.
        self.background.shutdown()
        super().close()

    def configure(self, **variables):
        """For the processes that start later."""
        self.env |= _variables(variables)

    def worker(self, *options, **variables):
        return self._start(["worker", "--parent", os.getpid(), *options], variables)

    def web(self, **variables):
        web = self._start(["serve", "--no-worker", "--port", 0], variables)
        web.url = cli.site_url(web.service.process)
        return web

    def run(self, *arguments, **variables):
        env = os.environ | self.env | _variables(variables)
        return subprocess.run([*cli.TARAZA, *arguments], env=env, capture_output=True, text=True, timeout=120)

    def own_postgresql(self, parent="/tmp"):
        """Move this test, with the records so far, to a server that it may harm."""
        server = self.enter_context(stack.PostgreSQL(*stack.free_ports(1), parent=parent)).wait()
        dump = subprocess.check_output([stack.BIN / "pg_dump", settings.DATABASE_URL])
        subprocess.run([stack.BIN / "psql", "-q1", server.url], input=dump, check=True, capture_output=True)
        self.configure(DATABASE_URL=server.url)
        self.connect_to(PORT=server.port, PASSWORD=server.password)
        return server

    def connect_to(self, **database):
        self.callback(_reconnect, {name: connection.settings_dict[name] for name in database})
        _reconnect(database)

    def _start(self, arguments, variables):
        self.processes.append(Process(arguments, self.env | _variables(variables)))
        return self.processes[-1]


def end_leases():
    """As if half a minute had passed."""
    Job.objects.filter(state__in=Job.PENDING).update(lease_until=timezone.now())


def events(action):
    return AuditEvent.objects.filter(action=action).count()


def broken_chains():
    return [fault for chain in AuditChain.objects.all() for fault in audit.faults(chain)]


def _variables(given):
    """Each under the product's name and the suite's. HOME is Taraza's."""
    named = {f"TARAZA_TEST_{name}": str(value) for name, value in given.items()}
    return named | {name: str(value) for name, value in given.items() if name != "HOME"}


def _reconnect(database):
    connection.close()
    connection.settings_dict.update(database)
