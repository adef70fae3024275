"""Showing the progress of work that has several stages."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from core import jobs
from core.commands import progress_bar

Stages = Callable[[str, str], jobs.Progress]  # gives the progress of a stage, by its title and unit


@contextmanager
def progress_stages() -> Iterator[Stages]:
    """Each bar opens when its work starts, and ends the one before."""
    with ExitStack() as shown:

        @cache
        def bar(title: str, unit: str) -> jobs.Progress:
            shown.close()
            return shown.enter_context(progress_bar(title, unit))

        yield lambda title, unit: lambda done, total: bar(title, unit)(done, total)
