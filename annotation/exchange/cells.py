"""What people and spreadsheets put in a cell, and what it meant."""

import re

from django.utils.translation import gettext as _

from annotation.exchange.rows import Remarks
from core import canonical

type Cell = str | float | None  # None is a workbook's date, time or error value.

_MONTH = (
    r"(?:январ[ья]|феврал[ья]|марта?|апрел[ья]|ма[йя]|ию[нл][ья]?|августа?|(?:сент|окт|но)ябр[ья]|декабр[ья]"
    r"|янв|февр?|мар|апр|авг|сент?|окт|нояб?|дек|january|february|march|april|may|june?|july?|august"
    r"|september|october|november|december|jan|feb|mar|apr|aug|sept?|oct|nov|dec)"
)
_DATE = re.compile(
    rf"(?<![^\s,;|])(?:{_MONTH}[-./ ]{{1,2}}\d{{1,4}}|\d\d?[-./ ]{_MONTH}\.?(?:[-./ ]\d{{2,4}})?"
    r"|\d\d?([./])\d\d?\1(?:\d\d){1,2}|[0-3]\d-[01]\d-(?:19|20)\d\d|(?:19|20)\d\d([-./])[01]\d\2[0-3]\d(?:T\S+)?)"
    r"(?![^\s,;|])",
    re.IGNORECASE,
)
_ERROR = re.compile(r"#(?:NAME\?|ИМЯ\?|(?:REF|VALUE|DIV/0|NUM|ERROR|ССЫЛКА|ЗНАЧ|ДЕЛ/0|ЧИСЛО)!|N/A|Н/Д|##+)")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_WHOLE = re.compile(r"(\d+|\d{1,3}(?:[\u00a0\u202f]\d{3})+)(?:[.,]0{1,3})?")
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[ ,]\d{3})+")
_WORD = re.compile(r"(?<![^\s,;|])[а-яёңөү]++(?![^\s,;|])", re.IGNORECASE)
_VERDICTS = {
    **dict.fromkeys(
        ["relevant", "yes", "true", "да", "истина", "релевантен", "релевантно", "ооба", "ылайыктуу"], 1
    ),
    **dict.fromkeys(["not relevant", "no", "false", "нет", "ложь", "нерелевантен", "нерелевантно", "жок"], 0),
}


def plain(cell: Cell) -> str:
    return str(canonical.whole(cell)) if isinstance(cell, float) else (cell or "").strip()


def filled(cell: Cell) -> bool:
    return cell is None or bool(plain(cell))


def text(cell: Cell, place: str, remarks: Remarks) -> str:
    if cell is None or _ERROR.fullmatch(plain(cell)):
        remarks.fault(
            place, _("A cell holds a date or an error value. Format it as text, and type it again.")
        )
        return ""
    return plain(cell)


def whole(written: str) -> str:
    """12345 as it was typed, before something stored it as a number."""
    number = _WHOLE.fullmatch(written)
    return "".join(number[1].split()) if number else written


def grade(cell: Cell, place: str, remarks: Remarks) -> float:
    written = text(cell, place, remarks)
    return remarks.grade(place, _VERDICTS.get(written.lower(), written))


def codes(cell: Cell, place: str, remarks: Remarks, *, rated: bool) -> list[str]:
    """A rated row is about one document, whose code may hold a comma."""
    written = whole(plain(cell))
    if cell is None or _DATE.search(written) or _ERROR.fullmatch(written):
        problem = _(
            "A spreadsheet has turned a document code into a date or an error value. "
            "Format the column as text, and type the code again."
        )
    elif _ROUNDED.fullmatch(written) or isinstance(canonical.whole(cell), float):
        problem = _(
            "A spreadsheet has turned a document code into a fraction or a rounded number. "
            "Format the column as text, and type the code again."
        )
    elif rated and len(written.split()) == 1:
        return remarks.codes(place, written)
    elif _WORD.search(written):
        problem = _("There are words among the codes. Keep only codes or links in this column.")
    else:
        if _MAYBE_THOUSANDS.fullmatch(written):
            remarks.note(place, _("Digits in groups of three were read as several codes, not as one number."))
        return remarks.codes(place, *_several(written))
    remarks.fault(place, problem)
    return []


def _several(written: str) -> list[str]:
    if written.startswith("[") and written.endswith("]"):  # pasted from the guide's JSON
        written = re.sub("[\"']", "", written[1:-1])
    parts = re.split(r"[\s,;|]+", re.sub(r"(?<=\d)[‐-―−](?=\d)", "-", written))
    return [whole(part) for part in parts if any(map(str.isalnum, part))]
