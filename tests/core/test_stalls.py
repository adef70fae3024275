import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from core import stalls


@pytest.fixture
def clock(monkeypatch):
    """Stands still until a test moves it. As many calls as may wait have just begun."""
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(stalls, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(stalls, "guarding", threading.Event())
    monkeypatch.setattr(stalls, "_answered_at", 0.0)
    with ExitStack() as calls:
        for _ in range(stalls.MOST_WAITING):
            calls.enter_context(stalls.watched())
        yield clock


def admitted():
    try:
        with stalls.watched():
            return True
    except stalls.Stalled:
        return False


def test_a_web_server_stops_calling_a_silent_service_but_not_a_busy_one(clock):
    stalls.guarding.set()
    for _ in range(5):
        clock.now += stalls.SILENT_SECONDS / 2
        assert admitted()
    clock.now += stalls.SILENT_SECONDS
    assert not admitted()


def test_a_job_or_a_command_waits_its_turn(clock):
    clock.now += 60
    assert admitted()
