"""A set, and its Russian query in each state."""

import pytest

from core import jobs
from search import systems


@pytest.fixture
def inline():
    """Spares a test that takes many steps the wait for the worker after each search."""
    with jobs.inline():
        yield


@pytest.fixture
def laws(team):
    systems.current()  # Its first use writes an event, which a refused step would seem to have left.
    return team.new_set()


@pytest.fixture
def slot(laws):
    return laws.slots.get(language="ru")


@pytest.fixture
def locked(team, slot):
    return team.lock(slot)


@pytest.fixture
def completed(inline, team, locked):
    return team.complete(locked)


@pytest.fixture
def submitted(inline, team, locked):
    return team.submit(locked)


@pytest.fixture
def agreed(team, submitted):
    return team.agree(submitted)


@pytest.fixture
def approved(team, agreed):
    return team.sign(agreed)


@pytest.fixture
def blind(inline, team):
    """A submitted query of a blind set."""
    return team.submit(team.lock(team.new_set("blind", {"ru": 1}, blind=True).slots.get()))


@pytest.fixture
def ready(team, laws, approved):
    """The set, with every slot approved."""
    team.approve(laws.slots.get(language="ky"))
    return laws


@pytest.fixture
def release(team, ready):
    return team.freeze(ready)
