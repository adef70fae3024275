from argparse import ArgumentParser
from functools import partial
from typing import Any

from core.jobs import Progress
from search import corpus, records
from search.management.importing import ImportCommand
from search.sources.opensearch import FIELDS, Index


class Command(ImportCommand):
    help = "Import acts from the team's OpenSearch index of fragments. Running it again changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="of a host that TARAZA_SEARCH_HOSTS allows")
        parser.add_argument("index", metavar="INDEX")
        parser.add_argument("--overlapping", action="store_true", help="remove the overlap between fragments")
        group = parser.add_argument_group("fields", "Each is a dotted path in a hit's _source.")
        field = partial(group.add_argument, metavar="FIELD")
        field("--code", dest="document_code", required=True)
        field("--text", required=True)
        field("--order", help="a number that orders an edition's fragments")
        field("--edition", help="the edition's date")
        field("--heading", help="the article's heading line, if the text lacks it")
        for name in ("title", "aliases", *records.REQUISITES):
            field(f"--{name}")
        language = group.add_mutually_exclusive_group(required=True)
        language.add_argument("--language", metavar="FIELD")
        language.add_argument("--all-in", metavar="LANGUAGE", default="", help="for an index in one language")

    def handle(self, address: str, index: str, all_in: str, overlapping: bool, **options: Any) -> None:
        mapping = {name: options[name] for name in FIELDS if options[name] is not None}
        theirs = Index(address, index, mapping, all_in, overlapping)

        def work(progress: Progress) -> corpus.Summary:
            """The first half of the bar is the scroll."""
            source = partial(theirs.read, progress=lambda done, total: progress(50 * done // total, 100))
            return corpus.import_records(
                None, source, lambda done, total: progress(50 + 50 * done // total, 100)
            )

        self.run_import(work)
