"""Keeping a service that hangs from taking every thread of a web server, and judging with them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

STALLED_SECONDS = 2
MOST_STALLED = 3  # of a process's threads

guarding = threading.Event()  # Set in a web server. A job or a command may as well wait.
_since: dict[object, float] = {}


class Stalled(Exception):
    """Earlier calls are still waiting, so this one was not made."""


@contextmanager
def watched() -> Iterator[None]:
    now, call = time.monotonic(), object()
    if (
        guarding.is_set()
        and sum(now - since > STALLED_SECONDS for since in [*_since.values()]) >= MOST_STALLED
    ):
        raise Stalled
    _since[call] = now
    try:
        yield
    finally:
        del _since[call]
