"""Tables of queries or labels, from text or from a sheet: finding the header and reading what is under it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from annotation.exchange import cells
from annotation.exchange.cells import Cell
from annotation.exchange.rows import Remarks, Row, is_number, line_place

Line = tuple[int, Sequence[Cell]]  # a row's number in its file, and its cells

HEADER_WITHIN = 20  # rows that hold anything

# Spelled as `_column` leaves a heading: in lower case, and with letters only.
_HEADINGS = {
    "id": "id qid queryid topicid slot ид идентификатор idзапроса позиция орун",
    "language": "language lang язык языкзапроса тил тили сурамдынтили",
    "query": "query queries querytext searchquery question wording запрос запросы текстзапроса "
    "поисковыйзапрос формулировка вопрос сурам сурамдар суроо суроолор сурооталап сурамдынтексти",
    "need": "need informationneed потребность информационнаяпотребность муктаждык маалыматтыкмуктаждык",
    "codes": "code codes doc docs docid docids docno corpusid document documents documentid documentcode "
    "documentcodes relevantdocuments relevantcodes relevantdocumentcodes код коды коддокумента "
    "кодыдокументов документ документы релевантныедокументы релевантныекоды кодырелевантныхдокументов "
    "коду коддор коддору документтер документтинкоду документтердинкоддору документкоддору",
    "grade": "rating grade score relevance relevant verdict оценка релевантность баа",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}


def column_of(heading: Cell) -> str:
    """What a heading or a JSON key names, or nothing."""
    written = re.sub(r"\([^()]*\)", "", cells.plain(heading)[:100].lower())
    column = _COLUMNS.get(re.sub(r"[\W\d_]", "", written), "")
    # «Код 2» is one more column of codes, but «запрос 2» is a query.
    return column if column == "codes" or not re.search(r"\d", written) else ""


def header(lines: Sequence[Line]) -> tuple[int, int]:
    """How many columns the likeliest header names, and its index. A title above may name one too."""
    found = [(0, 0)]
    for index, (_number, row) in enumerate(lines[:HEADER_WITHIN]):
        named = set(map(column_of, row)) - {""}
        if "query" in named or {"id", "codes"} <= named:
            found.append((len(named), index))
    most = max(found)[0]
    return next(best for best in found if best[0] == most) if most > 1 else _lone_heading(lines, found)


def _lone_heading(lines: Sequence[Line], found: list[tuple[int, int]]) -> tuple[int, int]:
    """Far down a list, the word «вопрос» is a query. Near the top it is the header, under a title at most."""
    return max(best for best in found if best[1] < 4 or len(lines[best[1]][1]) > 1)


def read(lines: Sequence[Line], name: str, remarks: Remarks, *, delimited: bool) -> Iterator[Row]:
    """`lines` are those that hold anything. In `delimited` text, a stray delimiter shifts later cells."""
    named, start = header(lines)
    if named:
        number, headings = lines[start]
        columns = [column_of(heading) for heading in headings]
        if not _sound(headings, columns, line_place(name, number), remarks):
            return
        if start:
            remarks.note(line_place(name, number), _("This is the header. What is above it was left out."))
        body = [line for line in lines[start + 1 :] if line[1] != headings]
    else:
        columns, body = _by_position(lines, name, remarks)
    for number, row in body:
        place = line_place(name, number)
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
    elif unknown := [heading for heading, column in pairs if heading and not column]:
        remarks.note(place, _("Columns left out: %(columns)s.") % {"columns": ", ".join(unknown[:10])})
    return not repeated


def _by_position(lines: Sequence[Line], name: str, remarks: Remarks) -> tuple[list[str], Sequence[Line]]:
    """The tables that need no known header: a list, TREC's tab-separated topics, and BEIR's qrels."""
    used = sorted({index for _number, row in lines for index, cell in enumerate(row) if cells.filled(cell)})
    if len(used) == 1:
        return [*[""] * used[0], "query"], lines
    texts = [[*map(cells.plain, row[:3]), "", ""] for _number, row in lines]
    ids = [bool(re.fullmatch(r"(?=.*\d)[\w.:-]{1,100}", row[0])) for row in texts]
    if used == [0, 1] and all(ids):
        return ["id", "query"], lines
    if used == [0, 1, 2] and len(lines) > 1 and all(ids[1:]) and all(is_number(row[2]) for row in texts[1:]):
        return ["id", "codes", "grade"], lines if is_number(texts[0][2]) else lines[1:]
    remarks.fault(name, _("There is no header. Name the columns in the first row: query, language, codes."))
    return [], []


def _row(row: Sequence[Cell], columns: list[str], place: str, remarks: Remarks) -> Row:
    read = Row(place)
    if rated := "grade" in columns:
        read.grade = cells.grade((*row, *[""] * len(columns))[columns.index("grade")], place, remarks)
    for column, cell in zip(columns, row, strict=False):
        if column == "codes":
            read.codes += cells.codes(cell, place, remarks, rated=rated)
        elif column and column != "grade":
            setattr(read, column, cells.text(cell, place, remarks))
    read.id = cells.whole(read.id)
    return read
