from argparse import ArgumentParser
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from core import limits
from core.canonical import readable_json
from core.commands import StoreCommand
from core.errors import Refused
from search import indexing, queries, requisites, retrieval, systems, trec
from search.models import Fragment
from search.queries import Query
from search.ranking import Filters
from search.retrieval import Hit


class Command(StoreCommand):
    help = "Search the corpus for one text, or for each query of a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        asked = parser.add_mutually_exclusive_group(required=True)
        asked.add_argument("text", metavar="TEXT", nargs="?")
        asked.add_argument(
            "--queries",
            metavar="FILE",
            type=Path,
            help="records with id, query and optionally language, as JSON Lines or a release's JSON",
        )
        parser.add_argument("--system", metavar="NAME", help="default: the current system")
        parser.add_argument("--by", choices=["document", "article"], default="document")
        parser.add_argument("--k", type=int, default=10, help="results for each query (default: 10)")
        for name in requisites.LISTED:
            parser.add_argument(f"--{name}", help=f"only acts with this {name}")
        parser.add_argument(
            "--since", metavar="DATE", type=date.fromisoformat, help="only acts adopted since"
        )
        parser.add_argument(
            "--until", metavar="DATE", type=date.fromisoformat, help="only acts adopted until"
        )
        parser.add_argument("--format", choices=["table", "json", "trec"], default="table")

    def handle(self, text: str | None, system: str | None, **options: Any) -> None:
        asked = queries.read(options["queries"]) if text is None else [_typed(text)]
        version = systems.current() if system is None else systems.named(system)
        listed = {
            name: requisites.stored_value(name, options[name]) for name in requisites.LISTED if options[name]
        }
        filters = Filters(**listed, since=options["since"], until=options["until"])
        # Nothing is printed before every search has answered, so that a failure leaves no half of a run.
        found = {
            query: retrieval.search(
                version,
                query.text,
                language=query.language,
                k=options["k"],
                by=options["by"],
                filters=filters,
            )
            for query in asked
        }
        if not indexing.state().complete:
            self.stderr.write("The index is behind the corpus: an import or its indexing has not finished.")
        if options["format"] == "trec":
            for query, hits in found.items():
                lines = trec.run_lines(query.id, [hit.id for hit in hits], str(version))
                self.stdout.write("".join(lines), ending="")
        elif options["format"] == "json":
            results = [{"id": q.id, "query": q.text, "hits": _described(hits)} for q, hits in found.items()]
            self.stdout.write(readable_json({"system": version.describe(), "queries": results}))
        else:
            self.stdout.write("\n\n".join("\n".join(_table(query, hits)) for query, hits in found.items()))


def _typed(text: str) -> Query:
    if not text.strip():
        raise Refused("The query is empty.")
    if len(text) > limits.SEARCH_TEXT:
        raise Refused(queries.TOO_LONG)
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise Refused("The query is not UTF-8 text. Check the terminal's encoding.")
    return Query("1", text)


def _described(hits: list[Hit]) -> list[dict[str, Any]]:
    fragments = Fragment.objects.select_related("edition").defer("text")
    best = fragments.in_bulk([hit.fragment_id for hit in hits])
    return [
        {
            "rank": rank,
            "id": hit.id,
            "document_code": hit.code,
            "article": hit.article,
            "score": round(hit.score, 4),
            "language": fragment.edition.language if (fragment := best.get(hit.fragment_id)) else "",
            "title": fragment.edition.title if fragment else "",
            "heading": fragment.heading if fragment else "",
        }
        for rank, hit in enumerate(hits, 1)
    ]


def _table(query: Query, hits: list[Hit]) -> Iterator[str]:
    yield _printable(f"{query.id}: {query.text}")
    if not hits:
        yield "Nothing found."
    width = max((len(hit.id) for hit in hits), default=0)
    for row in _described(hits):
        place = " / ".join(filter(None, [row["title"][:70], row["heading"][:70]]))
        yield f"{row['rank']:>3}  {row['id']:<{width}}  {row['score']:7.3f}  {_printable(place)}"


def _printable(text: str) -> str:
    """Line breaks would break the table, and escape sequences would steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
