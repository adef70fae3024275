"""The corpus's own stems, by which a query's language is told and its typos are corrected."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from math import log
from sys import intern

from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.analysis import close_numbers, is_stop_word, stem, words

MAX_STEMS = 150_000  # of a language, the commonest; this bounds memory and the cost of a correction
MAX_PIECES = 500_000
ONE_TYPO, TWO_TYPOS = 5, 9  # letters that a stem needs to be allowed them


class Collector(dict[str, tuple[str, ...]]):
    """Gathers one language's stems. It maps what stands between spaces to its tokens, to analyse it once."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.counts: Counter[str] = Counter()
        self.forms: dict[str, str] = {}  # the shortest of each stem, for people to read

    def tokens(self, text: str) -> list[str]:
        """What `analysis.tokens` gives, several times as quickly."""
        if len(self) > MAX_PIECES:
            self.clear()
        found = list(chain.from_iterable(map(self.__getitem__, close_numbers(text).split())))
        self.counts.update(found)
        return found

    def __missing__(self, piece: str) -> tuple[str, ...]:
        telling = [word for word in words(piece) if not is_stop_word(word, self.language)]
        self[piece] = stems = tuple(intern(stem(word, self.language)) for word in telling)
        for word, token in zip(telling, stems, strict=True):
            if len(word) <= len(self.forms.get(token, word)):
                self.forms[token] = word
        return stems


def pack(collectors: Mapping[str, Collector]) -> bytes:
    languages = {}
    for language, collector in sorted(collectors.items()):
        common = [row for row in collector.counts.most_common() if row[0].isalpha()][:MAX_STEMS]
        shelves: dict[str, dict[str, str]] = defaultdict(dict)
        for token, _count in common:
            shelves[_shelf(token[0], len(token))][token] = collector.forms[token]
        languages[language] = {"total": collector.counts.total(), "counts": dict(common), "shelves": shelves}
    return zlib.compress(json.dumps(languages, ensure_ascii=False).encode(), 1)


class Vocabulary:
    def __init__(self, packed: bytes) -> None:
        self._languages = json.loads(zlib.decompress(packed))
        # The largest comes first, and so is the language of a query that could be in any.
        self.languages = sorted(self._languages, key=lambda language: -self._languages[language]["total"])

    def count(self, word: str, language: str) -> int:
        """Of the word in all its forms."""
        return self._languages[language]["counts"].get(stem(word, language), 0)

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
        edits, known = 1 if len(typed) < TWO_TYPOS else 2, self._languages[language]
        lengths = range(len(typed) - edits, len(typed) + edits + 1)
        near = [
            (distance, -known["counts"][token], shelf[token])
            for shelf in (known["shelves"].get(_shelf(typed[0], length), {}) for length in lengths)
            for token, distance, _place in process.extract(
                typed, list(shelf), scorer=OSA.distance, score_cutoff=edits, limit=None
            )
        ]
        return min(near)[2] if near else None


def _shelf(initial: str, length: int) -> str:
    return f"{initial}{length}"
