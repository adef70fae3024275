"""Finding personal data in typed text. Pure: no Django."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

type Kind = Literal["pin", "phone", "email", "passport", "digits"]

_GAP = r"[\s\-‐-―().]{0,3}"
_DAY_AND_MONTH = rf"(?:0[1-9]|[12]\d|3[01]){_GAP}(?:0[1-9]|1[0-2])"


def _digits(count: str) -> str:
    return rf"(?:{_GAP}\d){{{count}}}(?!\d)"


# Tried in order; what one pattern takes, the next does not see. None marks what is surely harmless.
_PATTERNS: list[tuple[Kind | None, str]] = [
    ("email", r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]*\w"),
    (None, r"cbd\.minjust\.gov\.kg/[\w/-]*"),
    ("passport", r"\b(?:[AА][NНHCС]|ID|ИД|KR|PE)[\s№#-]{0,3}\d{7}(?!\d)"),
    ("passport", r"\b(?:паспорт|passport)\w*[\s:№#-]{0,4}(?:[^\W\d]{1,2}[\s№#-]{0,3})?\d{6,10}(?!\d)"),
    ("pin", r"(?<!\d)\d{14}(?!\d)"),
    (None, r"(?<!\d)(?<!\d\.)[0-3]?\d[./](?:0?[1-9]|1[0-2])[./](?:19|20)?\d\d(?!\d)"),
    (None, r"(?<!\d)(?:19|20)\d\d-\d\d-\d\d(?!\d)"),
    # A ПИН in groups: a digit for the sex, the date of birth, five more digits.
    ("pin", rf"(?<!\d)[12]{_GAP}{_DAY_AND_MONTH}{_GAP}(?:1{_GAP}9|2{_GAP}0){_digits('7')}"),
    ("pin", rf"\b(?:ПИН|ИНН|PIN|ЖИН)\W{{0,3}}\d{_digits('13')}"),
    ("phone", rf"\+\s?\d{_digits('9,14')}"),
    ("phone", rf"(?<!\d)(?:00)?996{_digits('9')}"),
    # A lone zero after other digits ends a customs code: 2710 19 110 0 - 2710 19 150 0.
    ("phone", rf"(?<!\d)(?<!\d-)(?:0|(?<!\d\s)0[\s(.‐-―-]{{1,2}})[2-9]{_digits('8')}"),
    ("phone", rf"(?<!\d)[78]{_GAP}9\d\d{_digits('7')}"),
    (None, r"(?<!\d)\d[\d -]{8,30}(?:сом|руб|доллар|(?<=-)берене)"),
    (None, r"\b(?:стать\w+|ст)\.?\s*(?:\d{1,3}(?!\d)[ -]?)+"),
    # A mobile number without its zero, or an account number; but so look amounts and codes of acts.
    ("digits", r"(?<!\d)(?:\d{9,}|[2579]\d\d[ -](?:\d{3}[ -]?\d{3}|\d\d[ -]\d\d[ -]\d\d)(?!\d))"),
]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    text: str

    @property
    def certain(self) -> bool:
        return self.kind != "digits"


def find(text: str) -> Iterator[Finding]:
    text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    for kind, pattern in _PATTERNS:
        if kind:
            yield from (Finding(kind, match) for match in re.findall(pattern, text, re.IGNORECASE))
        text = re.sub(pattern, "|", text, flags=re.IGNORECASE)
