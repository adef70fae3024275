"""What the commands that import acts share: their progress bars and their report."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from core import jobs
from core.commands import StoreCommand, progress_stages
from core.errors import Refused
from search import corpus, indexing
from search.neural import loading, upkeep


class ImportCommand(StoreCommand):
    def create_parser(self, *args: Any, **options: Any) -> Any:
        parser: ArgumentParser = super().create_parser(*args, **options)
        parser.add_argument(
            "--lexical-only", action="store_true", help="do not embed, even with the neural extra"
        )
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        self.embeds = not options["lexical_only"]
        return super().execute(*args, **options)

    def run_import(self, work: Callable[[jobs.Progress], corpus.Summary], counted_in: str = "%") -> None:
        with progress_stages() as stage:
            with jobs.inline(stage("Indexing", "fragments")):
                summary = work(stage("Importing", counted_in))
            with jobs.inline(stage("Embedding", "fragments")):
                embedding = upkeep.request(None) if self.embeds else None
        if summary.unknown_fields:
            self.stderr.write(f"Ignored fields: {', '.join(map(repr, summary.unknown_fields))}.")
        if summary.job and summary.job.failed:
            raise Refused("The acts are stored, but indexing failed. Run this again.", summary.job.error)
        if embedding:
            embedding.refresh_from_db()
            if embedding.failed:
                raise Refused(
                    "Lexical search is ready, but embedding failed. Run this again.", embedding.error
                )
        state = indexing.state()
        self.stdout.write(
            f"Records read: {summary.records}\n"
            f"Documents added or changed: {summary.documents}\n"
            f"Editions added: {summary.editions} ({summary.earlier_editions} earlier, and so not searched)\n"
            f"Fragments added: {summary.fragments}\n"
            f"Documents in the corpus: {state.documents}\n"
            f"Corpus fingerprint: {state.corpus_fingerprint}\n"
            f"Index: {'built' if summary.job else 'unchanged'}\n"
            f"Vectors: {'complete' if embedding else self._why_skipped()}"
        )

    def _why_skipped(self) -> str:
        if self.embeds and not loading.available():
            return "skipped, since the neural extra is not installed or TARAZA_NEURAL is false"
        return "skipped"
