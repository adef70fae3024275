"""What the opening lines of an act state plainly: its title, type, number, dates and repeal."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import takewhile

from search import articles

LINES = 30  # past which an act's own name is not looked for

_TYPES = {
    "Конституционный закон": "конституционный закон|конституциялык мыйзамы?",
    "Конституция": "конституция(?:сы)?",
    "Кодекс": "кодекси?",
    "Закон": "закон|мыйзамы?",
    "Указ": "указ|жарлы(?:к|гы)",
    "Постановление": "постановление|токтому?",
    "Распоряжение": "распоряжение|тескеме(?:си)?",
    "Приказ": "приказ|буйру(?:к|гу)",
}
_NAMED_BY_TYPE = ("Конституция", "Кодекс")
_MONTHS = ("янв", "фев", "мар", "апр", "ма[йя]", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_MONTH = rf"(?:{'|'.join(_MONTHS)})\w*"
_DATE = rf"(?:(\d\d?) ({_MONTH}) (\d{{4}})(?: года| г\.?)?|(\d{{4}})[- ]+жылдын (\d\d?)[- ]+({_MONTH}))"
_DATELINE = re.compile(rf"(?:\bот )?{_DATE},? (?:[А-Я]{{1,2}} )?(?:№|No?) ?(?P<number>\d[^\s,;)]*)$")
_PLACE = re.compile(r"(?:(?:г\. ?)?(?:Бишкек|Фрунзе)\D{0,40})?")
_SUBJECT = re.compile(r"[\"«]?обо? .*|[\"«]?о .*|.* (?:жөнүндө|тууралуу)[\"»]?", re.IGNORECASE)
# The list of amending acts, which may run over several lines, hold brackets of its own, or never close.
_AMENDED = re.compile(r"(?ims)\(в редакции.*?(?:\)\.?$|\Z)|^\((?:(?!\n\().)*?редакция\w+\sылайык")
_REPEALED = re.compile(r"утратил[ао]? силу|күчүн жоготту", re.IGNORECASE)
_PART = re.compile(r"\b(?:стать|пункт|глав|раздел|част|абзац|берене|бөлү)", re.IGNORECASE)


def read(text: str) -> dict[str, str]:
    """Fields of a corpus record. One that the text does not state is left out."""
    lines = text.split("\n", LINES)[:LINES]
    lines = lines[: min(articles.find(lines), default=LINES)]
    at, kind = next(((at, kind) for at, line in enumerate(lines) if (kind := _type(line))), (0, ""))
    if not kind:
        return {}
    fields = {"type": kind, "title": _title(kind, lines[at:])}
    for line in [*lines[at : at + 4], *lines[:at][-1:]]:
        dateline = _DATELINE.search(line)
        before = line[: dateline.start()] if dateline else ""
        if dateline and (before.isupper() or _type(before) or _PLACE.fullmatch(before)):
            fields["number"] = dateline["number"]
            if adopted := next(_dates(dateline[0]), None):
                fields["adopted"] = str(adopted)
            break
    amended = " ".join(_AMENDED.findall("\n".join(lines[at:]))).replace("\n", " ")
    if edition := max(map(str, _dates(amended)), default=fields.get("adopted")):
        fields["edition"] = edition
    above = " ".join(lines[:at])
    before_any_part = takewhile(lambda line: not _PART.search(line), lines[at : at + 4])
    below = any(_REPEALED.match(line.lstrip("(")) for line in before_any_part)
    if below or (_REPEALED.search(above) and not _PART.search(above)):
        fields["status"] = "Утратил силу"
    return fields


def _name(line: str) -> str:
    return _DATELINE.sub("", line).strip()


def _type(line: str) -> str:
    """The type that this line announces, if it is a name and not a sentence about another act."""
    name = _name(line)
    if re.search(r"[\d(]|[,:;]$", name) or name[:1].islower() or not (name.isupper() or name.count(" ") < 8):
        return ""
    for kind, words in _TYPES.items():
        found = re.search(rf"\b(?:{words})\b", name, re.IGNORECASE)
        if found and (
            name.isupper() or not found.start() or found.end() == len(name) or kind in _NAMED_BY_TYPE
        ):
            return kind
    return ""


def _title(kind: str, lines: list[str]) -> str:
    title = _name(lines[0])
    if kind not in _NAMED_BY_TYPE:
        title = next((line for line in lines[1:5] if _SUBJECT.fullmatch(line)), title)
    elif len(lines) > 1 and (rest := _name(lines[1])).isupper() and not _PART.search(rest):
        title = rest if _type(rest) else f"{title} {rest}"
    if title.isupper():
        title = re.sub(r"кыргыз\w* республик", lambda name: name[0].title(), title.capitalize(), flags=re.I)
    return title


def _dates(text: str) -> Iterator[date]:
    """The dates of the numbered acts named. A mistyped year must not put an edition ahead of later ones."""
    for found in re.findall(rf"{_DATE}(?=,? ?(?:[А-Я]{{1,2}} )?[№N])", text):
        day, name, year = found[:3] if found[0] else (found[4], found[5], found[3])
        month = next(number for number, start in enumerate(_MONTHS, 1) if re.match(start, name))
        with suppress(ValueError):
            if (stated := date(int(year), month, int(day))) <= datetime.now(UTC).date():
                yield stated
