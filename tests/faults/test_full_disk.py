"""A disk that fills up: a small tmpfs or, where mounting is refused, a limit on the size of files."""

import itertools
import re
import resource
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection

from annotation.models import Judgment
from core import jobs
from core.models import Job
from search import indexing, retrieval, systems
from tests.cli import eventually
from tests.faults.rig import Visitor, broken_chains, end_leases
from tests.store import settle


class Disk:
    def __init__(self, rig):
        self.rig, self.folder = rig, Path(rig.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        mount = ["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", self.folder]
        self.mounted = subprocess.run(mount, capture_output=True).returncode == 0
        if self.mounted:
            rig.callback(subprocess.run, ["umount", "--lazy", self.folder], check=True)

    def take_the_store(self):
        if settings.DATABASE_URL and self.mounted:
            self.rig.own_postgresql(parent=self.folder)
        elif settings.DATABASE_URL:
            pytest.skip("A full disk under PostgreSQL needs the right to mount a tmpfs")
        else:
            shutil.copytree(settings.TARAZA_HOME / "index", self.folder / "index")
            with closing(sqlite3.connect(self.folder / "taraza.sqlite3")) as copy:
                connection.connection.backup(copy)
            self.rig.configure(HOME=self.folder, TARAZA_SECRET_KEY=settings.SECRET_KEY)
            self.rig.connect_to(NAME=self.folder / "taraza.sqlite3")

    @contextmanager
    def full(self):
        ballast = self.folder / "ballast"
        if self.mounted:
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while file.write(bytes(1 << 20)):
                    pass
        else:
            self._limit(1)
        yield
        ballast.unlink() if self.mounted else self._limit(resource.RLIM_INFINITY)

    def _limit(self, size):
        sessions = ",".join(str(process.service.process.pid) for process in self.rig.processes)
        for pid in subprocess.check_output(["ps", "-o", "pid=", "--sid", sessions]).split():
            resource.prlimit(int(pid), resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.fixture
def disk(rig, pooled):
    disk = Disk(rig)
    disk.take_the_store()
    return disk


def test_a_full_disk_refuses_clearly_loses_nothing_and_needs_no_restart(rig, disk, team, pooled):
    owner, candidate = Visitor(rig.web(), team.owner), pooled.candidates.first()
    assert owner.judge(pooled, candidate, "unsure").status_code == 200
    with disk.full():
        # The database has some room left in its own files.
        for seen, verdict in zip(range(1, 100), itertools.cycle(["relevant", "not_relevant"])):
            if (reply := owner.judge(pooled, candidate, verdict, seen)).status_code != 200:
                break
        assert (reply.status_code, "a disk is full" in reply.text) == (503, True)
    assert Judgment.objects.get().revision == seen

    assert owner.judge(pooled, candidate, verdict, seen).status_code == 200
    assert (Judgment.objects.get().verdict, broken_chains()) == (verdict, [])


@pytest.mark.embedded_only
def test_an_index_that_meets_a_full_disk_is_never_searched_and_is_built_later(rig, disk, settings):
    def found():
        return retrieval.search(systems.current(), "срок")

    settings.TARAZA_HOME = disk.folder
    before, job = found(), indexing.request_rebuild(None)
    end_leases()
    rig.trap.set('UPDATE "core_job" SET "done"')
    worker = rig.worker()
    rig.trap.wait()
    with disk.full():
        rig.trap.release()
        eventually(lambda: worker.said("A job"))
        assert found() == before
    settle()
    job.refresh_from_db()
    assert (job.state, bool(re.search("No space|too large", job.error))) == ("failed", True)
    assert len(list((disk.folder / "index").iterdir())) == 1  # The half is gone.

    with jobs.inline():
        jobs.retry(None, job)
    assert (Job.objects.latest("pk").state, found(), broken_chains()) == ("done", before, [])
