import pytest

from core import jobs
from core.models import Job
from tests.faults.rig import Rig


@pytest.fixture(scope="module")
def _no_worker(_worker):
    """The suite's worker would take the jobs that these tests mean for their own."""
    _worker.stop()
    yield
    _worker.start()


@pytest.fixture
def rig(_no_worker, store, tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.close()
    Job.objects.filter(state__in=Job.PENDING).update(state="failed")


@pytest.fixture
def slot(rig, team):
    return team.new_set(quotas={"ru": 1}).slots.get()


@pytest.fixture
def pooled(team, slot):
    with jobs.inline():
        return team.lock(slot)


@pytest.fixture
def approved(team, slot):
    """The set `laws`, ready to freeze."""
    with jobs.inline():
        team.approve(slot)
    return slot.set


@pytest.fixture
def release(team, approved):
    with jobs.inline():
        return team.freeze(approved)
