"""From a query's words to weighted tokens in the index's fields. Pure: no Django."""

from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from typing import Any

from search import dictionary, exact, fields
from search.analysis import is_stop_word, stem, words
from search.citations import Citation
from search.engines.base import MAX_TERMS
from search.vocabulary import Vocabulary

MAX_WORDS = 300
MAX_CORRECTIONS = 10
OTHER_LANGUAGE = 0.3  # The two languages share many words but stem them differently, and people mix them.
NAME = 0.3  # The words that name an act say little about which of its articles is wanted.
# Fields that follow a setting at a fixed ratio. A word has about five grams.
_SHARES = {
    "title": ("title", 1),
    "requisites": ("title", 1),
    "section": ("section", 1),
    "heading": ("heading", 0.5),
    "grams": ("heading", 0.2),
    "text": ("text", 0.5),
    "prefixes": ("text", 0.7),
    "pairs": ("text", 0.2),
}


class Terms:
    """The weight of each token in each field, and for people, where the tokens came from."""

    def __init__(self, config: Mapping[str, Any], vocabulary: Vocabulary, language: str) -> None:
        self.config, self.vocabulary, self.language = config, vocabulary, language
        self.sources: dict[str, list[str]] = {"words": [], "exact": [], "typos": [], "dictionary": []}
        self._weights: dict[tuple[str, str], float] = {}

    def weights(self) -> dict[tuple[str, str], float]:
        """The heaviest, as many as an engine takes."""
        return dict(sorted(self._weights.items(), key=lambda term: -term[1])[:MAX_TERMS])

    def add(self, field: str, tokens: Iterable[str], weight: float) -> None:
        """A token counts once, however many words lead to it."""
        for token in tokens:
            if weight > self._weights.get((field, token), 0):
                self._weights[field, token] = weight

    def add_exact(self, text: str, cited: Citation) -> None:
        found = exact.tokens(text)[:MAX_WORDS] + (
            [fields.article_token(cited.article)] if cited.article else []
        )
        self._note("exact", found)
        self.add("exact", found, self.config["exact"])
        self.add("requisites", found, self.config["exact"])
        if cited.in_force is not None:
            self.add("requisites", [fields.force_token(cited.in_force)], self.config["exact"])

    def add_words(self, query: Sequence[str], name: Sequence[str]) -> None:
        """`name` is those of the words that name an act."""
        telling = [word for word in query if not self._is_stop_word(word)]
        asked = [word for word in telling if word not in name]
        for language in sorted(self.vocabulary.languages, key=lambda other: other != self.language):
            weight = 1 if language == self.language else OTHER_LANGUAGE
            self._add_phrase(asked, language, weight)
            self._add_phrase([word for word in telling if word in name], language, weight * NAME)
            self._note("words", [stem(word, language) for word in telling])
        explained = self._add_expansions(query, name) if self.config["dictionary"] else set()
        unexplained = [word for word in dict.fromkeys(asked) if word not in explained]
        for word in unexplained if self.config["typos"] else ():
            if len(self.sources["typos"]) < MAX_CORRECTIONS and (
                meant := self.vocabulary.correction(word, self.language)
            ):
                self._note("typos", [meant])
                self._add_phrase([meant], self.language, self.config["typos"])

    def _add_expansions(self, query: Sequence[str], name: Sequence[str]) -> set[str]:
        """Returns the words that the dictionary knew."""
        explained: set[str] = set()
        for start, end, phrases in dictionary.expand(
            self.config.get(f"dictionary_{self.language}", ""), self.language, query
        ):
            if set(query[start:end]) <= set(name):
                continue
            explained.update(query[start:end])
            self._note("dictionary", phrases)
            legal = [[word for word in words(phrase) if not self._is_stop_word(word)] for phrase in phrases]
            # The more words an entry brings, the less each weighs, so that it cannot outvote the query.
            weight = self.config["dictionary"] / sqrt(len({word for p in legal for word in p}) or 1)
            for phrase in legal:
                self._add_phrase(phrase, self._language_of(phrase), weight)
        return explained

    def _language_of(self, phrase: Sequence[str]) -> str:
        """A Kyrgyz entry may give the Russian term too, for acts that are held only in Russian."""
        known = all(self.vocabulary.count(word, self.language) for word in phrase)
        return self.language if known else self.vocabulary.language(phrase)

    def _add_phrase(self, phrase: Sequence[str], language: str, weight: float) -> None:
        stems = [stem(word, language) for word in phrase]
        derived = {
            "grams": fields.grams(phrase),
            "prefixes": fields.prefixes(stems),
            "pairs": fields.pairs(stems),
        }
        for field, (setting, share) in _SHARES.items():
            self.add(field, derived.get(field, stems), weight * share * self.config[setting])

    def _is_stop_word(self, word: str) -> bool:
        """Another language's is one too, unless the query's language has that word."""
        return is_stop_word(word, self.language) or (
            any(is_stop_word(word, other) for other in self.vocabulary.languages)
            and not self.vocabulary.count(word, self.language)
        )

    def _note(self, source: str, found: Iterable[str]) -> None:
        self.sources[source] = list(dict.fromkeys([*self.sources[source], *found]))
