"""Dictionaries of abbreviations and everyday words, with the law's words for them. Pure: no database."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from search.analysis import stem, words

MAX_PHRASE = 6  # words on the left of an entry
KEY = 6  # letters of a stem that must agree; stemmers are least sure of the ends of everyday words
ENDING = 2  # letters at the end of a lone word that another of its forms may lack

# By the stems on the left: what the query's first word must begin with, and the phrase that it then brings.
type Entries = Mapping[tuple[str, ...], Sequence[tuple[str, str]]]


class Expansion(NamedTuple):
    start: int  # the query's words that it stands for
    end: int
    phrases: Sequence[str]


@cache
def default(language: str) -> str:
    return (files("search") / "dictionaries" / f"{language}.txt").read_text(encoding="utf-8").strip()


def bad_lines(text: str) -> list[int]:
    """The numbers of the lines that are neither blank, a comment nor `word, other words => term, term`."""
    return [
        number
        for number, sides in _lines(text)
        if len(sides) != 2
        or not all(words(phrase) for side in sides for phrase in side)
        or any(len(words(phrase)) > MAX_PHRASE for phrase in sides[0])
    ]


def expand(text: str, language: str, query: Sequence[str]) -> list[Expansion]:
    """The entries that the query's words trigger in any of their forms, but for those inside a longer one."""
    entries, stems = _entries(text, language), _key(query, language)
    found: list[Expansion] = []
    for start in range(len(stems)):
        covered = found[-1].end if found else 0
        for end in range(min(len(stems), start + MAX_PHRASE), max(start, covered), -1):
            listed = [*entries.get(stems[start:end], ()), *entries.get(_verbatim(query[start:end]), ())]
            if phrases := [phrase for beginning, phrase in listed if query[start].startswith(beginning)]:
                found.append(Expansion(start, end, list(dict.fromkeys(phrases))))
                break
    return found


def rewordings(text: str, language: str, query: Sequence[str]) -> list[list[str]]:
    """The query with one of its everyday phrases replaced, in each way that the dictionary allows."""
    return [
        [*query[:start], *words(phrase), *query[end:]]
        for start, end, phrases in expand(text, language, query)
        for phrase in phrases
    ]


@lru_cache(maxsize=16)
def _entries(text: str, language: str) -> Entries:
    entries: dict[tuple[str, ...], list[tuple[str, str]]] = {}
    for _number, (everyday, legal) in _lines(text):
        for phrase in everyday:
            left = words(phrase)
            # An abbreviation is not stemmed, or СИЗО would be сиз.
            key = _verbatim(left) if len(left) == 1 and phrase[-1].isupper() else _key(left, language)
            # A stem alone would take судья for судиться.
            beginning = left[0][: min(KEY, len(left[0]) - ENDING)] if len(left) == 1 else ""
            entries.setdefault(key, []).extend((beginning, term) for term in legal)
    return entries


def _lines(text: str) -> list[tuple[int, list[list[str]]]]:
    return [
        (number, [[phrase.strip() for phrase in side.split(",")] for side in line.split("=>")])
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip() and not line.lstrip().startswith("#")
    ]


def _key(phrase: Sequence[str], language: str) -> tuple[str, ...]:
    return tuple(stem(word, language)[:KEY] for word in phrase)


def _verbatim(phrase: Sequence[str]) -> tuple[str, ...]:
    return ("", *phrase)
