import sys
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import Any

from core import working
from core.commands import StoreCommand


class Command(StoreCommand):
    help = "Run queued jobs, and restart those whose message or worker was lost."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--parent", type=int, help=SUPPRESS)
        parser.add_argument(
            "--heartbeat",
            type=Path,
            metavar="FILE",
            help="touch this file every few seconds, for a health check",
        )

    def handle(self, parent: int | None, heartbeat: Path | None, **options: Any) -> None:
        sys.exit(working.work(parent, heartbeat))
