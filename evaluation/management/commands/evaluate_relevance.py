import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from annotation import guide_format
from annotation.guide_format import Record
from annotation.models.sets import MAX_QUOTA
from core.canonical import readable_json
from core.commands import StoreCommand
from core.errors import Refused
from core.files import read_file
from evaluation import assessing, running
from evaluation.figures import measures
from evaluation.figures.scoring import Labelled
from search import indexing, systems
from search.language import language_code


class Command(StoreCommand):
    help = "Check a relevance set in the guide's format, search its queries, and print the evaluation JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--system", metavar="NAME", help="default: the current system")
        parser.add_argument(
            "--quota",
            metavar="ru=25,ky=25",
            type=_quotas,
            default=guide_format.DEFAULT_QUOTAS,
            help="how many queries each language must have (default: 25 ru and 25 ky)",
        )

    def execute(self, *args: Any, **options: Any) -> Any:
        """The file comes before the store, so that it can be checked where there is none."""
        file = guide_format.read(read_file(options["file"]))
        if faults := [*file.faults, *guide_format.unfinished(file.records, options["quota"])]:
            raise Refused(*faults)
        return super().execute(*args, **options, records=file.records)

    def handle(self, records: list[Record], system: str | None, **options: Any) -> None:
        version = systems.current() if system is None else systems.named(system)
        index = indexing.state()
        fingerprints = {key: getattr(index, key) for key in ("corpus_fingerprint", "index_fingerprint")}
        queries = [
            Labelled(r.id, r.language, r.query, dict.fromkeys(r.relevant_document_codes, 1)) for r in records
        ]
        with running.on_corpus(**fingerprints):
            answers = running.search(version, queries, progress=lambda done, total: None)
            scored = assessing.assess(queries, answers, measures.LEADING)
        report = {"system": version.describe(), **fingerprints, **scored}
        for query in report["queries"]:
            for code in query["missing_codes"]:
                self.stderr.write(
                    f"{query['id']}: the corpus has no document {code!r}, so it counts as a miss."
                )
        self.stdout.write(readable_json(report))


def _quotas(text: str) -> dict[str, int]:
    quotas = {}
    for part in text.split(","):
        match = re.fullmatch(r"\s*([A-Za-z]{2,3})\s*=\s*([0-9]+)\s*", part)
        if not match or language_code(match[1]) in quotas:
            raise ArgumentTypeError(f"{part!r}: give each language once, as in ru=25,ky=25")
        quotas[language_code(match[1])] = int(match[2])
    if not 1 <= max(quotas.values()) <= MAX_QUOTA:
        raise ArgumentTypeError(f"a set has from 1 to {MAX_QUOTA} queries in a language")
    return quotas
