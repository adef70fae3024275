"""What the management commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from core import jobs
from core.errors import Refused
from core.triggers import migrations_pending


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
    """A `progress(done, total)` that draws on stderr."""
    with tqdm(desc=title, unit=f" {unit}") as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield progress
