"""One line of a corpus file, in our format or BEIR's, as an edition with its act's requisites."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from core.canonical import digest
from search import codes, letters
from search.jsonl import Line
from search.language import detect

REQUISITES = ("type", "number", "adopted", "authority", "status", "url")
FIELDS = {"document_code", "_id", "aliases", "language", "edition", "title", "text", *REQUISITES}
DETECTED_AMONG = ("ru", "ky", "en")
UNDETERMINED = "und"  # ISO 639's code for it


@dataclass(frozen=True)
class Record:
    code: str
    aliases: list[str]
    requisites: dict[str, Any]  # only those that the line gives
    language: str
    date: date | None
    title: str
    text: str
    checksum: str


def parse(line: Line) -> Record:
    """The record is whole only if the line is still sound afterwards."""
    ours = "document_code" in line.fields or "_id" not in line.fields
    key = "document_code" if ours else "_id"
    code = _code(line, key, line.text(key, required=True))
    title = " ".join(_tidy(line.text("title")).split())
    if ours and "title" not in line.fields:
        line.fault("`title` is missing.")
    text = _tidy(line.text("text", required=ours or "text" not in line.fields))
    language = line.language(required=ours)
    if not ours and not language:
        language = detect(f"{title}\n{text}", DETECTED_AMONG) or UNDETERMINED
    if language == "ky" and letters.lost(f"{title}\n{text}"):
        line.fault(
            "Kyrgyz letters (ң, ө, ү) have become “?”, as in windows-1251. Save the original as UTF-8."
        )
    edition = _date(line, "edition")
    requisites: dict[str, Any] = {"adopted": _date(line, "adopted"), "url": _url(line)}
    requisites |= {name: line.text(name).strip() for name in REQUISITES if name not in requisites}
    return Record(
        code=code,
        aliases=[alias for alias in _aliases(line) if alias and alias != code],
        requisites={name: value for name, value in requisites.items() if value},
        language=language,
        date=edition,
        title=title,
        text=text,
        checksum=digest([language, str(edition), title, text]),
    )


def _tidy(text: str) -> str:
    """The same text saved on another system must not count as a new edition."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").strip()


def _code(line: Line, name: str, code: str) -> str:
    if code and (fault := codes.problem(code)):
        line.fault(f"`{name}` is {code[:40]!r}. {fault}")
    return code


def _aliases(line: Line) -> list[str]:
    aliases = line.fields.get("aliases") or []
    if not isinstance(aliases, list):
        line.fault('`aliases` must be a list, such as ["3-38"].')
        return []
    return [_code(line, "aliases", line.as_text("aliases", alias)) for alias in aliases]


def _date(line: Line, name: str) -> date | None:
    written = line.text(name).strip()
    if not written:
        return None
    try:
        day = datetime.fromisoformat(re.sub(r"\A(\d\d)\.(\d\d)\.(\d{4})\Z", r"\3-\2-\1", written)).date()
    except ValueError:
        line.fault(f"`{name}` must be a date such as 2021-10-28 or 28.10.2021, not {written[:40]!r}.")
        return None
    return None if day == date.min else day  # ЦБД writes an unknown date as 0001-01-01.


def _url(line: Line) -> str:
    url = line.text("url").strip()
    if url and not re.fullmatch(r"(?ai:https?)://[^\s/]\S*", url):
        line.fault(f"`url` must be an http or https address, not {url[:40]!r}.")
    return url
