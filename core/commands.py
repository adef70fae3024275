"""What the management commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from core import jobs
from core.errors import Refused
from core.triggers import migrations_pending

type Stages = Callable[[str, str], jobs.Progress]  # gives the progress of a stage, by its title and unit


def require_migrated() -> None:
    if migrations_pending():
        raise Refused("This store is new or was made by an earlier version. Run `taraza migrate` first.")


class StoreCommand(BaseCommand):
    """A command that needs a migrated store and runs its jobs inline."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        require_migrated()
        with jobs.inline():
            return super().execute(*args, **options)


@contextmanager
def progress_bar(title: str, unit: str) -> Iterator[jobs.Progress]:
    """A `progress(done, total)` that draws on stderr, and seldom if that is a log."""
    with tqdm(desc=title, unit=f" {unit}", mininterval=0.1 if sys.stderr.isatty() else 10) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress


@contextmanager
def progress_stages() -> Iterator[Stages]:
    """Each bar opens when its work starts, and ends the one before."""
    with ExitStack() as shown:

        @cache
        def bar(title: str, unit: str) -> jobs.Progress:
            shown.close()
            return shown.enter_context(progress_bar(title, unit))

        yield lambda title, unit: lambda done, total: bar(title, unit)(done, total)
