"""Acts out of the team's own OpenSearch index of fragments.

A scroll gives one snapshot in no useful order, and their fields may be unsortable, so the fragments are
regrouped in a temporary SQLite file. Only one edition is in memory at a time.
"""

import json
import re
import sqlite3
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from django.utils import timezone

from core import limits
from core.jobs import Progress
from search import records
from search.jsonl import Line
from search.remote import calls, indexes

OF_EDITION = ("title", *records.REQUISITES)  # Every fragment that gives one of these must give the same.
FIELDS = ("document_code", "language", "edition", "order", "heading", "text", "aliases", *OF_EDITION)
PAGE = 500
PAGE_OF_EDITIONS = 10  # A whole code is megabytes, and a reply has a limit.
MIN_OVERLAP = 20  # characters; a shorter repeat is as likely to be chance
_MILLISECONDS = 10**10  # A greater number is a time since 1970, and not a date such as 20211028.

type Fragment = dict[str, Any]


@dataclass(frozen=True)
class Index:
    address: str
    name: str
    mapping: Mapping[str, str]  # from each of FIELDS that the index has to its path
    language: str = ""  # of every fragment, where no field holds it
    overlapping: bool = False

    def read(self, problems: list[str], progress: Progress) -> Iterator[Line]:
        """One record for each edition. `progress` follows the scroll, which ends before the first."""
        with closing(sqlite3.connect("")) as waiting:
            waiting.execute("CREATE TABLE fragment (edition TEXT, position REAL, fields TEXT)")
            scrolled = self._rows(problems, progress)
            count = waiting.executemany("INSERT INTO fragment VALUES (?, ?, ?)", scrolled).rowcount
            if problems:
                return
            done = 0
            rows = waiting.execute("SELECT edition, fields FROM fragment ORDER BY edition, position, rowid")
            for _edition, group in groupby(rows, itemgetter(0)):
                fragments = [json.loads(fields) for _edition, fields in group]
                done += len(fragments)
                yield self._edition(fragments, problems, done / count)
                if _too_many(problems):
                    return

    def _rows(self, problems: list[str], progress: Progress) -> Iterator[tuple[str, float, str]]:
        unseen, count = dict(self.mapping), 0
        with closing(self._hits(progress)) as hits:
            for hit in hits:
                count += 1
                given = {name: calls.pick(hit, indexes.in_hit(path)) for name, path in self.mapping.items()}
                unseen = {name: path for name, path in unseen.items() if given[name] is None}
                fragment = self._fragment(Line(f"Hit {calls.pick(hit, '_id')!r}", given, problems))
                edition = [fragment[name] for name in ("document_code", "language", "edition")]
                yield json.dumps(edition), fragment["order"], json.dumps(fragment)
                if _too_many(problems):
                    return
        if not count:
            problems.append(f"{self.name}: The index holds no fragments.")
        else:
            problems += [f"{self.name}: No hit has the field `{path}`." for path in unseen.values()]

    def _hits(self, progress: Progress) -> Generator[Any]:
        size = PAGE if "order" in self.mapping else PAGE_OF_EDITIONS
        body = {"size": size, "sort": ["_doc"], "_source": sorted(set(self.mapping.values()))}
        read = 0
        with closing(indexes.Searchable(self.address, self.name).scroll(body)) as pages:
            for hits, total in pages:
                yield from hits
                read += len(hits)
                progress(read, max(read, total))

    def _fragment(self, line: Line) -> Fragment:
        """A hit's fields, checked while its id is known, and spelt one way so that they can be compared."""
        aliases = line.fields.pop("aliases", None) or []
        given = {name: calls.single(value) for name, value in line.fields.items()}
        line.fields = given | {name: _dated(given.get(name)) for name in ("edition", "adopted")}
        if given["text"] is None:
            line.fault("`text` is missing.")
        text = line.text("text")
        line.fields |= {
            "aliases": [calls.single(each) for each in (aliases if isinstance(aliases, list) else [aliases])],
            "language": given.get("language") or self.language,
            "title": given.get("title"),
            "text": "-",  # A fragment may be blank, though an edition may not.
        }
        record = records.parse(line)
        return {
            **{name: str(record.requisites.get(name, "")) for name in records.REQUISITES},
            "place": line.place,
            "document_code": record.code,
            "aliases": record.aliases,
            "language": record.language,
            "edition": str(record.date or ""),
            "title": record.title,
            "order": _position(line) if "order" in self.mapping else 0,
            "heading": line.text("heading").strip(),
            "text": text.strip(),
        }

    def _edition(self, fragments: list[Fragment], problems: list[str], share: float) -> Line:
        first = fragments[0]
        fields = {name: first[name] for name in ("document_code", "language", "edition")}
        fields["aliases"] = sorted({alias for fragment in fragments for alias in fragment["aliases"]})
        fields["text"] = _text(fragments, self.overlapping)
        line = Line(first["place"], fields, problems, share)
        if twins := next(((a, b) for a, b in pairwise(fragments) if a["order"] == b["order"]), None):
            line.fault(
                f"{twins[0]['place']} and {twins[1]['place']} hold the same place in one edition of "
                f"{first['document_code']}. Map the fields that tell them apart: order, edition or language."
            )
        for name in OF_EDITION:
            places = {fragment[name]: fragment["place"] for fragment in fragments if fragment[name]}
            fields[name] = next(iter(places), "")
            if len(places) > 1:
                versions = [f"{value[:40]!r} ({place})" for value, place in list(places.items())[:2]]
                line.fault(f"The fragments of one edition differ in `{name}`: {' and '.join(versions)}.")
        return line


def _too_many(problems: list[str]) -> bool:
    """A wrong mapping faults every hit of millions."""
    if many := len(problems) >= limits.PROBLEMS:
        problems.append("There may be more problems: the rest of the index was not checked.")
    return many


def _position(line: Line) -> float:
    written = str(line.fields["order"])
    if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", written):
        return float(written)
    line.fault(f"`order` must be a number, not {json.dumps(line.fields['order'], ensure_ascii=False)[:40]}.")
    return 0


def _dated(value: Any) -> Any:
    """OpenSearch also takes a date as milliseconds since 1970."""
    if type(value) is int and _MILLISECONDS < abs(value) < 1000 * _MILLISECONDS:
        return datetime.fromtimestamp(value / 1000, timezone.get_current_timezone()).isoformat()
    return value


def _text(fragments: list[Fragment], overlapping: bool) -> str:
    pieces, heading, previous = [], "", ""
    for fragment in fragments:
        text = fragment["text"]
        repeated = _overlap(previous, text) if overlapping and fragment["heading"] == heading else 0
        if fragment["heading"] not in ("", heading) and not text.startswith(fragment["heading"]):
            pieces.append(f"\n{fragment['heading']}")
        if text:
            pieces.append(text[repeated:] if repeated else f"\n{text}")
        heading, previous = fragment["heading"], text
    return "".join(pieces)


def _overlap(before: str, after: str) -> int:
    """The length of the longest ending of one text that opens the next."""
    opening = after[:MIN_OVERLAP]
    at = before.find(opening) if len(opening) == MIN_OVERLAP else -1
    while at >= 0 and not after.startswith(before[at:]):
        at = before.find(opening, at + 1)
    return len(before) - at if at >= 0 else 0
