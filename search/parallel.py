"""Pure work on other cores, at a priority that leaves the processor to web processes and other jobs."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from typing import Any

# One reader of the database and one writer of the index keep up with no more than two. Those need a core too:
# on two cores a second process is no quicker, and doubles the caches.
PROCESSES = 2 if (os.cpu_count() or 1) > 2 else 1
AHEAD = 4  # tasks under way, which bounds memory
NICENESS = 5

_adopted: list[Callable[[Any], Any]] = []


def mapped[Task, Result](work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Like `map`. Each process has one copy of `work` for all its tasks, so it may keep a cache."""
    # Spawned, because a fork would inherit the caller's locks, connections and threads.
    pool = ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"), partial(_start, work))
    under_way: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            under_way.append(pool.submit(_do, task))
            if len(under_way) > AHEAD:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def give_way() -> None:
    """Lower this thread's priority, and that of the threads it starts. It must hold no lock on the store."""
    os.nice(NICENESS)


def _start(work: Callable[[Any], Any]) -> None:
    _adopted.append(work)
    give_way()
    gc.disable()  # It would only walk the caches again and again.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent decides whether its job finishes.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _do(task: Any) -> Any:
    return _adopted[0](task)
