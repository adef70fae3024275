from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation import exporting
from annotation.exchange.exports import FORMATS
from annotation.models import Release
from core.commands import StoreCommand
from core.errors import Refused


class Command(StoreCommand):
    help = "Write a release in other tools' formats, and print the path of each file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--release", metavar="N", type=int, help="its number (default: the latest)")
        parser.add_argument(
            "--format",
            dest="formats",
            action="append",
            choices=FORMATS,
            help="may be repeated (default: all)",
        )
        parser.add_argument(
            "--to", metavar="FOLDER", type=Path, default=Path(), help="made if missing (default: this one)"
        )

    def handle(self, slug: str, release: int | None, formats: list[str], to: Path, **options: Any) -> None:
        stored = {found.number: found for found in Release.objects.filter(set__slug=slug)}
        if not stored:
            raise Refused(f"No set named {slug!r} has a release.")
        if release is not None and release not in stored:
            raise Refused(f"{slug} has no release v{release}. Its latest is v{max(stored)}.")
        released = exporting.released(stored[release or max(stored)])
        writers = {name: write for chosen in formats or FORMATS for name, write in FORMATS[chosen].items()}
        try:
            to.mkdir(parents=True, exist_ok=True)
            for name, write in writers.items():
                path = to / f"{released.name}-{name}"
                path.write_bytes(write(released))
                self.stdout.write(str(path))
        except OSError as error:
            raise Refused(f"{error.filename or to}: {error.strerror}.") from error
