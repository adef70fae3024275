"""Reading JSON Lines files and their fields, with each problem kept beside its place."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from core import limits
from core.canonical import whole
from core.errors import Refused
from search.language import language_code

_GZIP = b"\x1f\x8b"
_ARRAY = re.compile(r"\ufeff?\s*\[\s*(?:\{|$)")
# How other kinds of file open. Otherwise each line would be a problem, and none would name the cause.
_OTHER = [
    (_ARRAY, "This is one JSON array. Put each record on a line of its own, as `jq -c '.[]'` does."),
    (re.compile(r"\ufeff?\s*\{\s*$"), "This JSON is indented. Put each record on one line, as `jq -c` does."),
    (re.compile("PK\x03\x04"), "This is a ZIP archive or a workbook, not JSON Lines. Only gzip is unpacked."),
]
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Line:
    """One record. A field that is wrong adds to `problems` and reads as empty."""

    def __init__(self, place: str, fields: dict[str, Any], problems: list[str], share: float = 0) -> None:
        self.share = share  # how much of its source has been read, from 0 to 1
        self.place, self.fields, self._problems = place, fields, problems
        self.sound = True

    def fault(self, message: str) -> None:
        self._problems.append(f"{self.place}: {message}")
        self.sound = False

    def text(self, name: str, *, required: bool = False) -> str:
        value = self.fields.get(name)
        if required and (value is None or (isinstance(value, str) and not value.strip())):
            self.fault(f"`{name}` is missing or empty.")
            return ""
        return "" if value is None else self.as_text(name, value)

    def as_text(self, name: str, value: object) -> str:
        if type(value := whole(value)) is int:  # Spreadsheets and scripts store codes and numbers so.
            return str(value)
        if not isinstance(value, str):
            self.fault(f"`{name}` must be a string, not {json.dumps(value)[:40]}.")
        elif found := _UNSTORABLE.search(value):
            what = "a NUL character" if found[0] == "\x00" else "half of a surrogate pair"
            self.fault(f"`{name}` holds {what} at character {found.start() + 1}.")
        else:
            return value
        return ""

    def language(self, *, required: bool = False) -> str:
        written = self.text("language", required=required).strip()
        code = language_code(written)
        if code and not re.fullmatch("[a-z]{2,3}", code):
            self.fault(f"`language` must be a code such as ru or ky, not {written[:40]!r}.")
        return code


# Yields records, and adds to the given list whatever is wrong outside them.
type Source = Callable[[list[str]], Iterable[Line]]


def read(path: Path, problems: list[str], *, arrays: bool = False) -> Iterator[Line]:
    """The records of a plain or gzipped file. With `arrays` it may be one JSON array, which is read whole."""
    number, records, known = 0, 0, len(problems)
    try:
        with path.open("rb") as file:
            size = path.stat().st_size if file.seekable() else 0  # A pipe has none.
            lines = _lines(file, size)
            for number, line in enumerate(lines, 1):
                place, first = f"{path}:{number}", not records and len(problems) == known
                if first and arrays and _ARRAY.match(line):
                    yield from _array(path, line + "".join(lines), problems)
                    return
                if first and (other := next((x for opening, x in _OTHER if opening.match(line)), "")):
                    problems.append(f"{path}: {other}")
                    return
                if (fields := _parse(line, place, problems)) is not None:
                    records += 1
                    yield Line(place, fields, problems, file.tell() / size if size else 0)
                if len(problems) - known >= limits.PROBLEMS:
                    raise Refused("The rest of the file was not read, after so many problems.")
    except EOFError, zlib.error, gzip.BadGzipFile:
        problems.append(f"{path}:{number + 1}: The gzip file is cut off or damaged here.")
    except UnicodeError:
        problems.append(f"{path}: The text is cut off or damaged after line {number}.")
    except Refused as refusal:
        problems.append(f"{path}:{number + 1}: {refusal}")
    except OSError as error:
        problems.append(f"{path}: {error.strerror}.")
    if not records and len(problems) == known:
        problems.append(f"{path}: The file holds no records.")


def _array(path: Path, text: str, problems: list[str]) -> Iterator[Line]:
    try:
        records = json.loads(text.removeprefix("\ufeff"))
    except (RecursionError, ValueError) as error:
        problems.append(f"{path}: This is not JSON ({error}).")
        return
    if not records:
        problems.append(f"{path}: The file holds no records.")
    for number, fields in enumerate(records, 1):
        yield Line(f"{path}, record {number}", fields if isinstance(fields, dict) else {}, problems)


def _lines(file: io.BufferedReader, size: int) -> Iterator[str]:
    """In any encoding that JSON has. Bytes that are not UTF-8 become lone surrogates, to be named by line."""
    content: Any = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
    encoding, read = json.detect_encoding(content.peek(4)[:4]), 0
    text = io.TextIOWrapper(content, encoding, "surrogateescape")
    while line := text.readline(limits.CORPUS_LINE + 1):
        if len(line) > limits.CORPUS_LINE:
            raise Refused(
                f"A line may hold up to {limits.CORPUS_LINE:,} characters. Put each record on its own."
            )
        read += len(line)
        if size and read > max(limits.CORPUS_LINE, limits.CORPUS_PACKING * file.tell()):
            raise Refused(f"It unpacks to over {limits.CORPUS_PACKING} times its size, as no real text does.")
        yield line


def _parse(line: str, place: str, problems: list[str]) -> dict[str, Any] | None:
    try:
        text = line.removeprefix("\ufeff")  # Joined files have a mark on a later line.
        if not text.strip():
            return None
        text.encode()
        fields = json.loads(text)
    except UnicodeEncodeError:
        fault = "This is not UTF-8 text. Save the file as UTF-8; windows-1251 loses Kyrgyz letters."
    except json.JSONDecodeError as error:
        fault = f"This is not JSON ({error.msg}: column {error.colno}). Put each record on one line."
    except RecursionError, ValueError:
        fault = "This JSON is nested too deeply, or holds too long a number."
    else:
        if isinstance(fields, dict):
            return fields
        fault = "Each line must be one JSON object, with no array around the records."
    problems.append(f"{place}: {fault}")
    return None
