import math
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation import guide_format, importing, sets
from core import limits
from core.commands import StoreCommand
from core.errors import Refused
from core.files import read_file
from search.language import language_code


class Command(StoreCommand):
    help = (
        "Load queries as drafts, and their labels as hidden proposals. Reads the guide's JSON, CSV, TSV, "
        "TXT, XLSX, XLS and ODS, and the files of TREC, BEIR, Quepid and Search Relevance Workbench."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", metavar="FILE", type=Path, nargs="+", help="such as topics and their qrels"
        )
        parser.add_argument("--set", dest="slug", help="the set to load into; created if there is none")
        parser.add_argument(
            "--dry-run", action="store_true", help="print what was understood, and store nothing"
        )
        parser.add_argument(
            "--threshold", type=float, default=1, help="the lowest grade that is relevant (default: 1)"
        )
        parser.add_argument(
            "--language",
            type=language_code,
            default="",
            help="of the queries whose file states none (default: told from each text)",
        )

    def handle(self, files: list[Path], slug: str | None, dry_run: bool, **options: Any) -> None:
        if not (slug or dry_run):
            raise Refused("Give --set SLUG, or --dry-run.")
        if not math.isfinite(options["threshold"]):
            raise Refused("--threshold must be a number.")
        given = ((str(path), read_file(path, limits.QUERY_FILE + 1)) for path in files)
        file = importing.read(given, language=options["language"], threshold=options["threshold"])
        if slug and not dry_run:
            done = importing.import_queries(None, slug, file)
            quotas = ", ".join(f"{size} {language}" for language, size in sets.quotas_of(done.set).items())
            result = f"{slug} ({quotas}): {done.changed} drafts loaded, {done.unchanged} there already.\n"
            notes = done.notes
        else:
            plan = importing.preview(None, slug or "", file)
            result, notes = guide_format.write(plan.records).decode(), plan.notes
        for note in notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(result, ending="")
