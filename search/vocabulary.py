"""The corpus's own words, by which a query's language is told and its typos are corrected. Pure: no Django."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.analysis import is_stop_word, stem, words

MAX_WORDS = 150_000  # of a language, the commonest; this bounds memory and the cost of a correction
MAX_PIECES = 500_000
ONE_TYPO, TWO_TYPOS = 5, 9  # letters that a word needs to be allowed them


class Collector:
    def __init__(self) -> None:
        self._pieces: dict[str, Counter[str]] = defaultdict(Counter)
        self._words: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, text: str, language: str) -> None:
        self._pieces[language].update(text.split())
        if len(self._pieces[language]) > MAX_PIECES:
            self._analyse(language)

    def packed(self) -> bytes:
        languages = {}
        for language in sorted(self._pieces):
            self._analyse(language)
            common = self._words[language].most_common(MAX_WORDS)
            stems: Counter[str] = Counter()
            spellings = defaultdict(list)
            for word, count in common:
                stems[stem(word, language)] += count
                spellings[_shelf(word[0], len(word))].append(word)
            languages[language] = {"total": stems.total(), "stems": stems, "spellings": spellings}
        return zlib.compress(json.dumps(languages, ensure_ascii=False).encode(), 1)

    def _analyse(self, language: str) -> None:
        for piece, count in self._pieces[language].items():
            for word in filter(str.isalpha, words(piece)):
                self._words[language][word] += count
        self._pieces[language].clear()


class Vocabulary:
    def __init__(self, packed: bytes) -> None:
        self._languages = json.loads(zlib.decompress(packed))
        self.languages = list(self._languages)

    def count(self, word: str, language: str) -> int:
        """Of the word in all its forms."""
        return self._languages[language]["stems"].get(stem(word, language), 0)

    def language(self, query: Sequence[str]) -> str:
        """The likeliest for these words. They are folded, so it cannot depend on how ө, ү and ң were typed."""

        def share(word: str, language: str) -> float:
            if is_stop_word(word, language):  # Laws ask no questions, so they lack many of these.
                return 0.01
            return self.count(word, language) / (self._languages[language]["total"] or 1) + 1e-7

        return max(self.languages, key=lambda language: sum(log(share(word, language)) for word in query))

    def correction(self, word: str, language: str) -> str | None:
        """For a word that the corpus lacks, the nearest with the same first letter; the commonest of equals."""
        if len(word) < ONE_TYPO or not word.isalpha() or any(self.count(word, x) for x in self.languages):
            return None
        edits = 1 if len(word) < TWO_TYPOS else 2
        shelves = self._languages[language]["spellings"]
        lengths = range(len(word) - edits, len(word) + edits + 1)
        candidates = [known for length in lengths for known in shelves.get(_shelf(word[0], length), ())]
        near = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=edits, limit=None)
        ranked = sorted((distance, -self.count(known, language), known) for known, distance, _place in near)
        return ranked[0][2] if ranked else None


def _shelf(initial: str, length: int) -> str:
    return f"{initial}{length}"
