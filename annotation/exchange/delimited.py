"""CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from annotation.exchange import cells, rows, tables
from annotation.exchange.rows import Remarks, Row
from annotation.exchange.tables import Line
from core.errors import Refused

DELIMITERS = "\t;,|"
SAMPLE = 100_000  # characters in which the delimiter is looked for

_FORMULA = re.compile(r"'*+\s*[=+\-@]")


def guarded(text: str) -> str:
    """A spreadsheet would run this cell as a formula. Reading takes the apostrophe off again."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write(table: Iterable[Sequence[object]], delimiter: str = ",") -> bytes:
    buffer = io.StringIO()
    # Python quotes the characters of the line ending, and a lone CR in a text must be quoted too.
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\r\n")
    ended = []
    for row in table:
        writer.writerow(row)
        ended.append(buffer.getvalue().removesuffix("\r\n") + "\n")
        buffer.seek(0)
        buffer.truncate()
    return "".join(ended).encode()


def read(text: str, name: str, remarks: Remarks) -> Iterator[Row]:
    if delimiter := _delimiter(text):
        lines = list(_split(text, delimiter, name))
    else:  # One query a line, commas and all.
        lines = [(number, [_unquoted(line, name)]) for number, line in rows.lines(text)]
        lines = [line for line in lines if cells.filled(line[1][0])]
    return tables.read(lines, name, remarks, delimited=True) if lines else iter([])


def _delimiter(text: str) -> str:
    """The one that gives the best header or, failing a header, that cuts most lines in the same way."""
    tops = {delimiter: _top(text, delimiter) for delimiter in DELIMITERS}
    headers = {delimiter: tables.header(top) for delimiter, top in tops.items()}
    if best := [
        (named, len(tops[delimiter][index][1]), delimiter)
        for delimiter, (named, index) in headers.items()
        if named
    ]:
        _named, width, delimiter = max(best)
        return delimiter if width > 1 else ""
    lines = text[:SAMPLE].splitlines()
    first = [line for line in lines if line.strip()][: tables.HEADER_WITHIN]
    for delimiter, top in tops.items():
        # In a sentence a space follows the mark, and in a table none does.
        between = "\t" if delimiter == "\t" else rf"[{delimiter}][^ ]"
        cuts = (
            sum(bool(re.search(between, line)) for line in first),
            sum(len(row) > 1 for _number, row in top),
        )
        if min(cuts) > len(top) / 2:
            return delimiter
    return ""


def _top(text: str, delimiter: str) -> list[Line]:
    try:
        return list(islice(_split(text[:SAMPLE], delimiter, "", strict=False), tables.HEADER_WITHIN))
    except Refused:
        return []


def _split(text: str, delimiter: str, name: str, *, strict: bool = True) -> Iterator[Line]:
    """Rows are numbered as a spreadsheet shows them: a cell with a line break in it is still one row."""
    # TREC's topics, among others, are tab-separated with no quoting, and a query may open with a quote.
    bare = delimiter == "\t" and re.search(r'(?:^|\t)"[^"\t\n]*"[^"\t\r\n]', text, re.MULTILINE)
    quoting: Any = csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL
    source, number = io.StringIO(text, newline=""), 0
    reader = csv.reader(source, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict)
    try:
        for number, row in enumerate(reader, 1):
            if any(map(str.strip, row)):
                yield number, [_unguarded(cell) for cell in row]
    except csv.Error as error:
        problem = _("A quotation mark is out of place or is never closed, or a cell is far too long.")
        raise Refused(f"{rows.places(name)(number + 1)}: {problem}") from error


def _unquoted(line: str, name: str) -> str:
    """A spreadsheet quotes some cells of a single column. In Notepad, quotes are part of the query."""
    line = line.strip()
    if not name.lower().endswith(".txt") and re.fullmatch(r'"(?:[^"]|"")*+"', line):
        return line[1:-1].replace('""', '"')
    return line
