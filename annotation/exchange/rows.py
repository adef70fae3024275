"""What every reader yields, and the checks on the way there."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from core import limits
from core.canonical import whole
from core.errors import Refused
from search import codes as document_codes

UNRATED = -math.inf


@dataclass(slots=True)
class Row:
    """Something that a file says of one query, which it names by id, by wording or by both."""

    place: str
    id: str = ""
    language: str = ""
    query: str = ""
    need: str = ""
    codes: list[str] = field(default_factory=list)
    grade: float | None = None  # None where the file lists only what is relevant


@dataclass
class Remarks:
    """Faults stop an import; notes do not. Neither quotes a document's code, which a judge must not see."""

    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    labels: int = 0

    def fault(self, place: str, problem: object) -> None:
        self.faults.append(f"{place}: {problem}")
        if len(self.faults) > limits.PROBLEMS:
            raise TooManyFaults

    def note(self, place: str, remark: str) -> None:
        self.notes.append(f"{place}: {remark}")

    def text(self, place: str, item: dict[str, Any], key: str, *, required: bool = False) -> str:
        """A string field of a JSON object. Scripts write ids and codes as numbers."""
        value = whole(item.get(key))
        if type(value) is int:
            return str(value)
        if isinstance(value, str) and (value.strip() or not required):
            return value
        if required or value is not None:
            self.fault(place, _("“%(field)s” is missing or is not a text.") % {"field": key})
        return ""

    def objects(self, place: str, item: Any, key: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """The objects in a list field, each with its place."""
        values = item.get(key) if isinstance(item, dict) else None
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            self.fault(place, _("“%(field)s” must be a list of objects.") % {"field": key})
        else:
            yield from ((f"{place}, {key}[{index}]", value) for index, value in enumerate(values))

    def codes(self, place: str, *written: str) -> list[str]:
        self.labels += len(written)
        if self.labels > limits.ROWS:
            raise Refused(_("One import takes at most %(limit)d labels.") % {"limit": limits.ROWS})
        found = []
        for text in written:
            try:
                found.append(document_codes.from_text(text))
            except Refused as refusal:
                self.fault(place, refusal)
        return found

    def grade(self, place: str, value: object) -> float:
        if value is None or not (text := str(value).strip()):
            return UNRATED
        if is_number(text):
            return float(text.replace(",", "."))
        self.fault(place, _("The rating is not a number."))
        return UNRATED


class TooManyFaults(Exception):
    """Reading on would only lengthen a list that nobody will finish."""


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", text))


def places(name: str) -> Callable[[int], str]:
    """Names a file's rows. It is translated once, since that costs more than reading a row."""
    place = _("%(file)s, row %(number)d")
    return lambda number: place % {"file": name, "number": number}


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything. `splitlines` would also break at characters that a query may hold."""
    numbered = enumerate(re.split(r"\r\n|\r|\n", text), 1)
    return ((number, line) for number, line in numbered if line.strip())
