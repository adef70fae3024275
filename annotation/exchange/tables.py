"""Tables of queries or labels, from text or from a sheet: finding the header and reading what is under it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from annotation.exchange import cells
from annotation.exchange.cells import Cell
from annotation.exchange.rows import UNRATED, Remarks, Row, is_number, places
from core import limits
from core.errors import Refused

type Line = tuple[int, Sequence[Cell]]  # a row's number in its file, and its cells

HEADER_WITHIN = 20  # rows that hold anything
LONE_HEADING_WITHIN = 4  # Further down a list, the word «вопрос» is a query.

# Spelled as `_column` leaves a heading: in lower case, and with letters only.
_HEADINGS = {
    "id": "id qid queryid topicid slot ид идентификатор idзапроса позиция орун",
    "language": "language lang язык языкзапроса тил тили сурамдынтили",
    "query": "query queries querytext searchquery question wording запрос запросы текстзапроса "
    "поисковыйзапрос формулировка вопрос вопросы списокзапросов поисковыезапросы "
    "сурам сурамдар суроо суроолор сурооталап сурамдынтексти",
    "need": "need informationneed потребность информационнаяпотребность муктаждык маалыматтыкмуктаждык",
    "codes": "code codes doc docs docid docids docno corpusid document documents documentid documentcode "
    "documentcodes relevantdocuments relevantcodes relevantdocumentcodes код коды коддокумента "
    "кодыдокументов документ документы релевантныедокументы релевантныекоды кодырелевантныхдокументов "
    "коду коддор коддору документтер документтинкоду документтердинкоддору документкоддору",
    "grade": "rating grade score relevance relevant verdict оценка релевантность баа",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}

_TOTAL = re.compile(r"(?:total|итого?|всего|бардыгы|жыйынтыгы)[\s:\d]*", re.IGNORECASE)


def column_of(heading: Cell) -> str:
    """What a heading or a JSON key names, or nothing."""
    written = re.sub(r"\([^()]*\)", "", cells.plain(heading)[:100].lower())
    column = _COLUMNS.get(re.sub(r"[\W\d_]", "", written), "")
    # «Код 2» is one more column of codes, but «запрос 2» is a query.
    return column if column == "codes" or not re.search(r"\d", written) else ""


def header(lines: Sequence[Line]) -> tuple[int, int]:
    """How many columns the likeliest header names, and its index. A title or a query may name one too."""
    ranked = [(0, 0, 0, 0)]
    for index, (_number, row) in enumerate(lines[:HEADER_WITHIN]):
        named = set(map(column_of, row[: limits.COLUMNS])) - {""}
        width = sum(map(cells.filled, row[: limits.COLUMNS]))
        if ("query" in named or {"id", "codes"} <= named) and (width > 1 or index < LONE_HEADING_WITHIN):
            # Of equals in a table the first is the header; in a single column the first is a title.
            ranked.append((len(named), width, -index if width > 1 else index, index))
    most, *_ties, index = max(ranked)
    return most, index


def read(lines: list[Line], name: str, remarks: Remarks, *, delimited: bool) -> Iterator[Row]:
    """`lines` are those that hold anything. In `delimited` text, a stray delimiter shifts later cells."""
    place_of = places(name)
    named, start = header(lines)
    if named:
        number, headings = lines[start]
        if len(headings) > limits.COLUMNS:
            problem = _("A table may have at most %(limit)d columns.") % {"limit": limits.COLUMNS}
            raise Refused(f"{place_of(number)}: {problem}")
        columns = [column_of(heading) for heading in headings]
        if not _sound(headings, columns, place_of(number), remarks):
            return
        if start:
            remarks.note(place_of(number), _("This is the header. What is above it was left out."))
        body = [line for line in lines[start + 1 :] if line[1] != headings]
        if body and _TOTAL.fullmatch(next(filter(None, map(cells.plain, body[-1][1])), "")):
            remarks.note(place_of(body.pop()[0]), _("This row of totals was left out."))
    else:
        columns, body = _by_position(lines, name, remarks)
    for number, row in body:
        place = place_of(number)
        if not any(map(cells.filled, row[len(columns) :])):
            yield _row(row, columns, place, remarks)
        elif delimited:
            problem = _("There are more cells than columns. Put a text that holds the separator in quotes.")
            remarks.fault(place, problem)
        else:
            remarks.note(place, _("A cell with no heading was left out."))
            yield _row(row, columns, place, remarks)


def _sound(headings: Sequence[Cell], columns: list[str], place: str, remarks: Remarks) -> bool:
    counts = Counter(column for column in columns if column not in ("", "codes"))
    pairs = [(cells.plain(heading)[:40], column) for heading, column in zip(headings, columns, strict=True)]
    if repeated := [heading for heading, column in pairs if counts[column] > 1]:
        problem = _("These columns mean the same, so keep one of them: %(columns)s.")
        remarks.fault(place, problem % {"columns": ", ".join(repeated[:10])})
    elif "grade" in columns and "codes" not in columns:
        remarks.fault(place, _("There is a column of ratings, but none named “codes” or “docid”."))
    elif unknown := [heading for heading, column in pairs if heading and not column]:
        remarks.note(place, _("Columns left out: %(columns)s.") % {"columns": ", ".join(unknown[:10])})
    return not repeated


def _by_position(lines: list[Line], name: str, remarks: Remarks) -> tuple[list[str], list[Line]]:
    """The tables that need no known header: a list, TREC's tab-separated topics, and BEIR's qrels."""
    used = sorted({index for _number, row in lines for index, cell in enumerate(row) if cells.filled(cell)})
    if len(used) == 1 and not column_of(lines[0][1][used[0]]):
        return [*[""] * used[0], "query"], lines
    texts = [[*map(cells.plain, row[:3]), "", ""] for _number, row in lines]
    ids = [bool(re.fullmatch(r"(?=.*\d)[\w.:-]{1,100}", row[0])) for row in texts]
    if used == [0, 1] and all(ids):
        return ["id", "query"], lines
    rated = all(" " not in row[1] and is_number(row[2]) for row in texts[1:])
    if used == [0, 1, 2] and len(lines) > 1 and all(ids[1:]) and rated:
        return ["id", "codes", "grade"], lines if is_number(texts[0][2]) else lines[1:]
    remarks.fault(name, _("No column is named “query”. Add a header, such as: query, language, codes."))
    return [], []


def _row(row: Sequence[Cell], columns: list[str], place: str, remarks: Remarks) -> Row:
    read = Row(place)
    if rated := "grade" in columns:
        read.grade = UNRATED
    for column, cell in zip(columns, row, strict=False):
        if column == "codes":
            read.codes += cells.codes(cell, place, remarks, rated=rated)
        elif column == "grade":
            read.grade = cells.grade(cell, place, remarks)
        elif column:
            setattr(read, column, cells.text(cell, place, remarks))
    read.id = cells.whole(read.id)
    return read
