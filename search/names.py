"""The names that an act's title gives it, as keys that ignore word order and case endings."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2b

from search import citations, exact
from search.analysis import is_stop_word, stem, words

MAX_ABBREVIATED = 5  # words
_COUNTRY = re.compile("кр|кыргыз(?:ск.*|стан.*)?|киргиз.*|республик(?:[аиеу]|ой|ас.*)")
# Each type of act, by its Russian name, as both languages inflect it.
_TYPES = {
    "конституция": "конституци(?:[иейю]+|я.*)",
    "кодекс": "кодекс.*",
    "закон": "закон(?:[аеуы]|ом)?|мыйзам(?:ы.*|д[аы]н?|га|дагы)?",
    "указ": "указ(?:[аеуы]|ом)?|жарлы[кг].*",
    "постановление": "постановлени.*|токтом.*",
    "распоряжение": "распоряжени.*|тескеме.*",
    "приказ": "приказ(?:[аеуы]|ом)?|буйру[кг].*",
}
_TYPE = re.compile("|".join(f"(?P<{name}>{forms})" for name, forms in _TYPES.items()))


class Kind(IntEnum):
    FULL = 1  # with the type of act, so it is a name wherever it stands
    SHORT = 2  # an abbreviation, which in small letters may be an ordinary word
    SUBJECT = 3  # a title without the type, which is a name only when nothing else is asked
    REQUISITE = 4


def of_title(title: str, type: str, language: str) -> set[tuple[int, Kind]]:
    """«Гражданский кодекс Кыргызской Республики. Часть I» gives «гражданский кодекс» and ГК."""
    name, _stop, tail = title.rpartition(". ")
    if not (name and citations.read(tail).part):
        name = title
    found = set()
    for variant in {name, re.sub(r"\([^()]*\)", " ", name)}:
        written = [word for word in words(variant) if not _COUNTRY.fullmatch(word)]
        if not (telling := significant(written, [language])):
            continue
        own_type = types(words(type))
        if own_type or types(telling):
            found.add((key([*telling, *own_type], language), Kind.FULL))
        subject = [word for word in telling if type_of(word) not in own_type]
        if "кодекс" not in types(telling):
            found |= {(key(subject, language), Kind.SUBJECT)} if len(subject) > 1 else set()
        elif 1 < len(telling) <= MAX_ABBREVIATED:
            found |= {(literal("".join(w[0] for w in form)), Kind.SHORT) for form in (telling, written)}
    return found


def of_requisites(number: str, adopted: date | None) -> set[tuple[int, Kind]]:
    known = [number and exact.number_token(number), adopted and adopted.isoformat()]
    return {(literal(token), Kind.REQUISITE) for token in known if token}


def significant(written: Iterable[str], languages: Sequence[str]) -> list[str]:
    """Without stop words, or the name of the country, which people leave out or cut to КР."""
    found = [word for word in written if not _COUNTRY.fullmatch(word)]
    for language in languages:
        found = [word for word in found if not is_stop_word(word, language)]
    return found


@lru_cache(maxsize=50_000)
def type_of(word: str) -> str | None:
    found = _TYPE.fullmatch(word)
    return found.lastgroup if found else None


def types(written: Iterable[str]) -> set[str]:
    return set(filter(None, map(type_of, written)))


def key(telling: Iterable[str], language: str) -> int:
    return literal("/" + " ".join(sorted({type_of(word) or stem(word, language) for word in telling})))


def literal(text: str) -> int:
    """A hash, because a title can be longer than a database will index."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
