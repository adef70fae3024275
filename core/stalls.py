"""Keeping a service that hangs from taking every thread of a web server, and judging with them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

SILENT_SECONDS = 1.0
MOST_WAITING = 4  # half of a process's threads

guarding = threading.Event()  # Set in a web server. A job or a command may as well wait.
_waiting: dict[object, float] = {}  # since when
_answered_at = 0.0


class Stalled(Exception):
    """Earlier calls are still waiting and none is being answered, so this one was not made."""


@contextmanager
def watched() -> Iterator[None]:
    global _answered_at
    now, call, earlier = time.monotonic(), object(), [*_waiting.values()]
    crowded = guarding.is_set() and len(earlier) >= MOST_WAITING
    if crowded and now - max(_answered_at, min(earlier)) >= SILENT_SECONDS:
        raise Stalled
    _waiting[call] = now
    try:
        yield
        _answered_at = time.monotonic()
    finally:
        del _waiting[call]
