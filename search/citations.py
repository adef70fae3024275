"""What a query says outright about an act or an article, apart from the act's name. Pure: no Django."""

import re
from dataclasses import dataclass
from datetime import date

from search import exact
from search.analysis import normalise, words

_NUMBER = r"(?<![\d-])(\d{1,4}(?:[-.]\d{1,2})?)(?!\d)"
_ARTICLE_WORD = r"(?:стат(?:ь[а-я]*|ей|[яеию])|ст|берене[а-я]*|бер)(?![а-я])"
_PART_WORD = r"(?:част[ьиюея][а-я]*|ч|болу[кг][а-я]*)(?![а-я])"
_POINT_WORD = r"(?:(?:под)?пункт[а-я]*|пп?|абзац[а-я]*|абз)(?![а-я])"
_ORDINAL = r"(?:-?(?:я|й|ая|ой|ю|чи|чу|чы)\b)?"
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_SPELT = {"перв": "1", "биринчи": "1", "втор": "2", "экинчи": "2", "трет": "3", "учунчу": "3"}
_SPELT_NUMBER = rf"\b({'|'.join(_SPELT)})[а-я]{{0,3}}\b"
_MARKERS = {"article": _ARTICLE_WORD, "part": _PART_WORD, "point": _POINT_WORD}
_MARKER = "|".join(_MARKERS.values())
# Russian puts the number after its word and Kyrgyz before it. Read from the left, each word takes its own.
# In «ТК 2004 ст. 24» the word has a number of its own, which in «24 статья 2 часть» it has not.
_TAKEN = rf"{_ARTICLE_WORD}[. ]*\d+(?![\d-]*{_ORDINAL}[- ]*(?:{_MARKER}))"
_PLACE = re.compile(
    rf"(?<![а-я])({_MARKER})[. ]*{_NUMBER}(?!-[а-я]{{3}})|{_NUMBER}{_ORDINAL}(?! {_TAKEN})[- ]*({_MARKER})"
)
_BARE = re.compile(_NUMBER)
_NOT_IN_FORCE = re.compile(
    r"\b(?:утрат[а-я]+ силу|отменен[а-я]*|не ?действу[а-я]+"
    r"|кучун жогот[а-я]+|кучундо эмес|жокко чыгарылган)\b"
)
_IN_FORCE = re.compile(r"\b(?:действу(?:ет|ющ[а-я]+)|кучундо[а-я]*|колдонуудагы)\b")


@dataclass(frozen=True)
class Citation:
    article: str
    part: str  # of a code that has several, or of the article
    number: str  # as an exact token
    adopted: date | None
    year: int | None
    in_force: bool | None
    bare: list[str]  # numbers that nothing explains
    words: list[str]  # all the rest


def read(query: str) -> Citation:
    dates, text = exact.take_dates(normalise(query))
    year, text = _take(exact.YEAR, text)
    text = re.sub(r"\b(i{1,3}|iv)\b", lambda numeral: _ROMAN[numeral[0]], text)
    for pattern in (rf"{_SPELT_NUMBER}(?= {_PART_WORD})", rf"(?<=част[ьи] ){_SPELT_NUMBER}"):
        text = re.sub(pattern, lambda numeral: _SPELT[numeral[1]], text)
    places: dict[str, str] = {}

    def take_place(place: re.Match[str]) -> str:
        marker, number = place[1] or place[4], place[2] or place[3]
        places.setdefault(next(kind for kind, word in _MARKERS.items() if re.match(word, marker)), number)
        return " "

    # An act's number goes first, unless it is the article's: «закон № 57 статья 5», but «статья № 5».
    number, text = _take(exact.NUMBER, re.sub(rf"(?<![а-я])({_ARTICLE_WORD})[. ]*no ?", r"\1 ", text))
    text = _PLACE.sub(take_place, text)
    repealed, text = _take(_NOT_IN_FORCE, text)
    in_force, text = _take(_IN_FORCE, text)
    return Citation(
        article=places.get("article", "").replace(".", "-"),
        part=places.get("part", ""),
        number=exact.number_token(number[1]) if number else "",
        adopted=dates[0] if dates else None,
        year=int(year["year"] or year["bare"]) if year else None,
        in_force=False if repealed else True if in_force else None,
        bare=[number.replace(".", "-") for number in _BARE.findall(text)],
        words=words(_BARE.sub(" ", text)),
    )


def _take(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    return pattern.search(text), pattern.sub(" ", text, count=1)
