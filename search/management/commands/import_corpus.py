from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from search import corpus, records
from search.management.importing import ImportCommand

DESCRIBED = ("language", "title", "edition", *records.REQUISITES)


class Command(ImportCommand):
    help = (
        "Import and index acts from JSON Lines files, plain or gzipped, and from ЦБД's HTML and DOCX files. "
        "Running it again changes nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        word = parser.add_argument_group(
            "HTML and DOCX files", "These replace what a file's name (CODE-LANGUAGE.docx) and text say."
        )
        word.add_argument("--code", dest="document_code", metavar="CODE")
        for name in DESCRIBED:
            word.add_argument(f"--{name}", metavar="DATE" if name in ("edition", "adopted") else None)

    def handle(self, files: list[Path], **options: Any) -> None:
        given = {name: options[name] for name in ("document_code", *DESCRIBED) if options[name]}
        self.run_import(lambda progress: corpus.import_files(None, files, progress, given=given))
