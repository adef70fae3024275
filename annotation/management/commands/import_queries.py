from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation import guide_format, importing, sets
from core.commands import StoreCommand
from core.errors import Refused
from core.files import read_file


class Command(StoreCommand):
    help = "Load queries from the guide's JSON file as drafts. Their codes become hidden proposals."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--set", dest="slug", help="the set to load into; created if there is none")
        parser.add_argument(
            "--dry-run", action="store_true", help="print what was understood, and store nothing"
        )

    def handle(self, file: Path, slug: str | None, dry_run: bool, **options: Any) -> None:
        if not (slug or dry_run):
            raise Refused("Give --set SLUG, or --dry-run.")
        content = guide_format.read(read_file(file))
        if slug and not dry_run:
            done = importing.import_queries(None, slug, content)
            quotas = ", ".join(f"{size} {language}" for language, size in sets.quotas_of(done.set).items())
            self.stdout.write(
                f"{slug} ({quotas}): {done.changed} drafts loaded, {done.unchanged} there already."
            )
        elif problems := importing.check(content):
            raise Refused(*problems)
        else:
            self.stdout.write(guide_format.write(content.records).decode(), ending="")
