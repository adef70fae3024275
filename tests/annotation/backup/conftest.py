import pytest

from core import jobs
from evaluation import runs
from search import systems
from tests.annotation.backup.records import save
from tests.evaluation.releases import approved


@pytest.fixture
def released(team):
    """The team, with a release that has a run beside its baseline."""
    with jobs.inline():
        runs.start(team.engineer, team.freeze(approved(team)), systems.current())
    return team


@pytest.fixture
def backup(team, tmp_path):
    return save(tmp_path / "taraza.backup")
