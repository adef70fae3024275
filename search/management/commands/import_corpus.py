from argparse import ArgumentParser
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Any

from core import jobs
from core.commands import StoreCommand, progress_bar
from core.errors import Refused
from search import corpus, indexing


class Command(StoreCommand):
    help = "Import and index acts from JSON Lines files, plain or gzipped. Running it again changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)

    def handle(self, files: list[Path], **options: Any) -> None:
        with ExitStack() as shown:

            @cache
            def bar(title: str, unit: str) -> jobs.Progress:
                shown.close()  # Each bar opens when its work starts, and ends the one before.
                return shown.enter_context(progress_bar(title, unit))

            with jobs.inline(lambda done, total: bar("Indexing", "fragments")(done, total)):
                summary = corpus.import_files(None, files, bar("Importing", "%"))
        if summary.unknown_fields:
            self.stderr.write(f"Ignored fields: {', '.join(map(repr, summary.unknown_fields))}.")
        if summary.job and summary.job.failed:
            raise Refused("The acts are stored, but indexing failed. Run this again.", summary.job.error)
        state = indexing.state()
        self.stdout.write(
            f"Records read: {summary.records}\n"
            f"Documents added or changed: {summary.documents}\n"
            f"Editions added: {summary.editions} ({summary.earlier_editions} earlier, and so not searched)\n"
            f"Fragments added: {summary.fragments}\n"
            f"Documents in the corpus: {state.documents}\n"
            f"Corpus fingerprint: {state.corpus_fingerprint}\n"
            f"Index: {'built' if summary.job else 'unchanged'}"
        )
