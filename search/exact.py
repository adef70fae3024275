"""Codes, numbers of acts, dates and quantities, each as one token whichever way it was written."""

import re
from datetime import date
from functools import lru_cache

from search.analysis import MAX_TOKEN_LENGTH, cyrillic, normalise

_MONTHS = "январ феврал март апрел ма[йя] июн июл август сентябр октябр ноябр декабр".split()  # noqa: SIM905
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[а-я]*"
_DAY, _YEAR, _YEAR_WORD = (
    r"(?P<day>\d\d?)",
    r"(?P<year>\d{4})",
    r"(?:[- ]?(?:год[а-я]*|г\b|жыл[а-я]*|ж\b)\.?)",
)
_DATES = [
    re.compile(rf"(?<!\d){pattern}(?!\d)")
    for pattern in (
        rf"{_DAY}[./](?P<month>\d\d?)[./]{_YEAR}{_YEAR_WORD}?",
        rf"{_YEAR}-(?P<month>\d\d)-{_DAY}",
        rf"{_YEAR}{_YEAR_WORD} ?{_DAY}[- ]{_MONTH}(?![а-я]| \d{{4}})",  # 2021-жылдын 28-октябрындагы
        rf'{_DAY}(?:-?го)?[»"]?[- ]{_MONTH},? {_YEAR}{_YEAR_WORD}?',  # 28 октября 2021 года
    )
]
YEAR = re.compile(rf"(?<![\d-]){_YEAR}{_YEAR_WORD}|(?<=\bот )(?P<bare>\d{{4}})\b")
# Normalising has turned № into "no".
NUMBER = re.compile(r"\b(?:no|n|номер)\.? ?(\d+(?:[-/](?:\d+|[a-zа-я]{1,3}\b))*)")
_CODE = re.compile(r"\b(?:[a-zа-я]{1,5}-?)?\d+(?:[-/.]?[a-zа-я]{0,3}\d+)*")
_UNITS = {
    "мм": "мм|mm|миллиметр[а-я]*",
    "см": "см|cm|сантиметр[а-я]*",
    "км": "км|km|километр[а-я]*|чакырым[а-я]*",
    "м": "м|m|метр[а-я]*",
    "мг": "мг|mg|миллиграмм[а-я]*",
    "кг": "кг|kg|килограмм[а-я]*",
    "г": "гр?|g|грамм[а-я]*",
    "т": "т|тонн[а-я]*",
    "мл": "мл|ml|миллилитр[а-я]*",
    "л": "л|l|литр[а-я]*",
    "га": "га|гектар[а-я]*",
    "квт": "квт|kw|киловатт[а-я]*",
    "сом": "сом[а-я]*",
    "процент": "%|процент[а-я]*|пайыз[а-я]*",
}
_QUANTITY = re.compile(
    r"(\d+(?:[.,]\d+)?) ?(?:"
    + "|".join(f"(?P<{unit}>{forms})" for unit, forms in _UNITS.items())
    + r")(?!\w)"
)
_BEFORE = 12  # characters before a digit that may belong with it
_STRETCH = re.compile(r"[0-9][^0-9]{0,18}(?:[0-9][^0-9]{0,18})*")
# Most numbers in law only count its paragraphs and articles. Any other has one of these at a digit.
_TELLING = re.compile(
    r"[0-9](?:[0-9]{3}|[^\s0-9]{1,4}[0-9]|[¹²³⁴-⁹]|(?<=[^\s0-9(].)|(?<=[№Nn]\s.)|(?<=[Nn]o\s.)|(?<=омер\s.)"
    rf"|\s*(?i:{'|'.join(_UNITS.values())})(?![а-я]))"
)


def tokens(text: str) -> list[str]:
    # Normalising only the stretches around digits keeps indexing quick.
    return [
        token
        for stretch in _STRETCH.finditer(text)
        if _TELLING.search(text, *stretch.span())
        for token in _tokens(text[max(0, stretch.start() - _BEFORE) : stretch.end()])
    ]


@lru_cache(maxsize=10_000)
def number_token(number: str) -> str:
    return "№" + cyrillic(normalise(number).removeprefix("no").replace(" ", ""))[:MAX_TOKEN_LENGTH]


def take_dates(text: str) -> tuple[list[date], str]:
    """The dates in normalised text, and the text without them."""
    found = []

    def take(written: re.Match[str]) -> str:
        name = written["month"]
        month = next((n for n, start in enumerate(_MONTHS, 1) if re.match(start, name)), None) or int(name)
        try:
            found.append(date(int(written["year"]), month, int(written["day"])))
        except ValueError:
            return written[0]
        return " "

    if re.search(r"\d{4}", text):
        for pattern in _DATES:
            text = pattern.sub(take, text)
    return found, text


@lru_cache(maxsize=50_000)
def _tokens(stretch: str) -> tuple[str, ...]:
    dates, text = take_dates(normalise(stretch))
    found = [*map(date.isoformat, dates), *map(number_token, NUMBER.findall(text))]
    text = NUMBER.sub(" ", text)
    found += [f"{amount[1].replace(',', '.')}{amount.lastgroup}" for amount in _QUANTITY.finditer(text)]
    codes = (code for code in _CODE.findall(text) if not code.isdigit())
    found += [cyrillic(re.sub(r"(?<=\D)-", "", code)) for code in codes]  # A-7 is A7
    return tuple(token[:MAX_TOKEN_LENGTH] for token in found)
