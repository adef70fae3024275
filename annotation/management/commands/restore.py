from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from annotation.backup import restoring
from core.commands import progress_stages


class Command(BaseCommand):
    help = "Load a backup into an empty store of either kind, check its history, and build its indexes."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--despite-faults", action="store_true", help="restore a store that fails `verify_audit`"
        )

    def handle(self, file: Path, despite_faults: bool, **options: Any) -> None:
        with progress_stages() as stages:
            restored = restoring.restore(file, stages, despite_faults=despite_faults)
        for warning in restored.warnings:
            self.stderr.write(warning)
        self.stdout.write(
            f"Restored {restored.rows} rows, as they were at {restored.made_at}\n"
            f"Unfinished jobs, which a worker will take up: {restored.unfinished_jobs}"
        )
