from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from annotation.backup import saving
from core.commands import progress_stages


class Command(BaseCommand):
    help = "Write all records to one file, as they are at one moment. People can go on working."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the file once the new one is whole"
        )

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        with progress_stages() as stages:
            saved = saving.save(file, stages("Saving", "rows"), overwrite=overwrite)
        self.stdout.write(f"Saved {saved.rows} rows to {file}\nChecksum: {saved.sha256}")
