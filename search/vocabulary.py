"""The corpus's own stems, by which a query's language is told and its typos are corrected.

Stems stand on shelves, by first letter and length. A shelf is packed as one text, `stem form count …`, and
is read only when a query needs it, so a process is soon ready and holds little.
"""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import log
from sys import intern
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.analysis import close_numbers, is_stop_word, stem, words

MAX_STEMS = 150_000  # of a language, the commonest; this bounds memory and the cost of a correction
MAX_PIECES = 150_000  # that a collector remembers
ONE_TYPO, TWO_TYPOS = 5, 9  # letters that a stem needs to be allowed them


@dataclass
class Tally:
    """The stems of some texts in one language."""

    total: int = 0  # with the numbers, which are too many to keep
    counts: Counter[str] = field(default_factory=Counter)
    forms: dict[str, str] = field(default_factory=dict)  # the shortest of each stem, for people to read

    def note(self, token: str, form: str) -> None:
        known = self.forms.get(token, form)
        if (len(form), form) <= (len(known), known):
            self.forms[token] = form

    def add(self, other: Tally) -> None:
        self.total += other.total
        self.counts.update(other.counts)
        for token, form in other.forms.items():
            self.note(token, form)


class Collector(dict[str, tuple[str, ...]]):
    """Gathers one language's stems. It maps what stands between spaces to its tokens, to analyse it once."""

    def __init__(self, language: str) -> None:
        self.language, self._tally = language, Tally()

    def tokens(self, text: str) -> list[str]:
        """What `analysis.tokens` gives, several times as quickly."""
        found = list(chain.from_iterable(map(self.__getitem__, close_numbers(text).split())))
        self._tally.counts.update(found)
        return found

    def take(self) -> Tally:
        """What was gathered since the last time. A form that was given then is not given again."""
        if len(self) > MAX_PIECES:
            self.clear()
        taken, self._tally = self._tally, Tally()
        counts = Counter({token: count for token, count in taken.counts.items() if token.isalpha()})
        return Tally(
            taken.counts.total(), counts, {t: form for t, form in taken.forms.items() if t in counts}
        )

    def __missing__(self, piece: str) -> tuple[str, ...]:
        telling = [word for word in words(piece) if not is_stop_word(word, self.language)]
        self[piece] = stems = tuple([intern(stem(word, self.language)) for word in telling])
        for token, word in zip(stems, telling, strict=True):
            self._tally.note(token, word)
        return stems


def pack(tallies: Mapping[str, Tally], onto: bytes = b"") -> bytes:
    languages = _unpack([onto])
    for language, tally in tallies.items():
        common = sorted((-count, token) for token, count in tally.counts.items())
        shelves = defaultdict(list)
        for count, token in common[:MAX_STEMS]:
            shelves[_label(token[0], len(token))].append(f"{token} {tally.forms[token]} {-count} ")
        texts = {label: "".join(rows) for label, rows in shelves.items()}
        _extend(languages, language, tally.total, texts)
    return zlib.compress(json.dumps(languages, ensure_ascii=False).encode(), 1)


def _unpack(packs: Iterable[bytes]) -> dict[str, Any]:
    languages: dict[str, Any] = {}
    for packed in filter(None, packs):
        for language, held in json.loads(zlib.decompress(packed)).items():
            _extend(languages, language, **held)
    return languages


def _extend(languages: dict[str, Any], language: str, total: int, shelves: Mapping[str, str]) -> None:
    held = languages.setdefault(language, {"total": 0, "shelves": {}})
    held["total"] += total
    for label, text in shelves.items():
        held["shelves"][label] = held["shelves"].get(label, "") + text


class Shelf(NamedTuple):
    counts: dict[str, int]
    forms: dict[str, str]


class Vocabulary:
    def __init__(self, *packs: bytes) -> None:
        self._languages = _unpack(packs)
        self._read: dict[tuple[str, str], Shelf] = {}
        # The largest comes first, and so is the language of a query that could be in any.
        self.languages = sorted(self._languages, key=lambda name: (-self._languages[name]["total"], name))

    def count(self, word: str, language: str) -> int:
        """Of the word in all its forms."""
        token = stem(word, language)
        return self._shelf(language, _label(token[:1], len(token))).counts.get(token, 0)

    def language(self, query: Sequence[str]) -> str:
        """The likeliest for these words. They are folded, so how ө, ү and ң were typed cannot matter."""

        def share(word: str, language: str) -> float:
            if is_stop_word(word, language):  # They are not counted.
                return 0.01
            return self.count(word, language) / (self._languages[language]["total"] or 1) + 1e-7

        return max(self.languages, key=lambda language: sum(log(share(word, language)) for word in query))

    def correction(self, word: str, language: str) -> str | None:
        """For a word that the corpus lacks, the nearest with its first letter; the commonest of equals."""
        typed = stem(word, language)
        if len(typed) < ONE_TYPO or not word.isalpha() or any(self.count(word, x) for x in self.languages):
            return None
        edits = 1 if len(typed) < TWO_TYPOS else 2
        lengths = range(len(typed) - edits, len(typed) + edits + 1)
        near = [
            (distance, -shelf.counts[token], shelf.forms[token])
            for shelf in (self._shelf(language, _label(typed[0], length)) for length in lengths)
            for token, distance, _place in process.extract(
                typed, list(shelf.counts), scorer=OSA.distance, score_cutoff=edits, limit=None
            )
        ]
        return min(near)[2] if near else None

    def _shelf(self, language: str, label: str) -> Shelf:
        if shelf := self._read.get((language, label)):
            return shelf
        shelf = Shelf({}, {})
        if text := self._languages[language]["shelves"].get(label):
            cells = iter(text.split())
            for token, form, count in zip(cells, cells, cells, strict=True):  # An update repeats stems.
                shelf.counts[token] = shelf.counts.get(token, 0) + int(count)
                shelf.forms.setdefault(token, form)
            self._read[language, label] = shelf
        return shelf


def _label(initial: str, length: int) -> str:
    return f"{initial}{length}"
