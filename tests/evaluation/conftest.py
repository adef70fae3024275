import pytest

from core import jobs
from tests.evaluation.releases import approved


@pytest.fixture
def inline():
    with jobs.inline():
        yield


@pytest.fixture
def shallow(team, inline):
    """A release whose pools were one document deep, so that any run has holes."""
    return team.freeze(approved(team, pool_depth=1))
