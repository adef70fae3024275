"""The tokens that each field of the index holds for a text. Indexing and querying both come here."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain, pairwise
from operator import itemgetter

from search import exact, statuses
from search.analysis import is_stop_word, tokens, words
from search.vocabulary import Collector

PREFIX = 4  # letters of a stem that related words share: уволить and увольнение
GRAM = 4

type Tokens = dict[str, list[str]]  # by field


def of_fragment(collector: Collector, article: str, section: str, heading: str, text: str) -> Tokens:
    whole, language = f"{heading} {text}", collector.language
    stems = collector.tokens(whole)
    return {
        "section": collector.tokens(section) if section else [],
        "heading": collector.tokens(heading),
        "grams": grams(word for word in words(heading) if not is_stop_word(word, language)),
        "text": stems,
        "prefixes": prefixes(stems),
        "pairs": pairs(stems),
        "exact": exact.tokens(whole) + ([article_token(article)] if article else []),
    }


def of_edition(
    collector: Collector,
    title: str,
    type: str,
    number: str,
    adopted: date | None,
    authority: str,
    status: str,
) -> Tokens:
    force = statuses.in_force(status)
    described = _described(f"{type} {authority} {status if force is None else ''}", collector.language)
    requisites = [*described, *exact.tokens(title)]
    requisites += [exact.number_token(number)] if number else []
    requisites += [adopted.isoformat(), str(adopted.year)] if adopted else []
    requisites += [] if force is None else [force_token(force)]
    return {"title": collector.tokens(title), "requisites": requisites}


@lru_cache(maxsize=5000)
def _described(requisites: str, language: str) -> Sequence[str]:
    """Requisites are written in Russian whatever the edition's language."""
    return list(dict.fromkeys(tokens(requisites, "ru") + tokens(requisites, language)))


def prefixes(stems: Iterable[str]) -> list[str]:
    return list(map(itemgetter(slice(PREFIX)), stems))


def pairs(stems: Iterable[str]) -> list[str]:
    return list(map("_".join, pairwise(stems)))


def grams(unstemmed: Iterable[str]) -> list[str]:
    """Runs of letters, which match where the stemmer parts two forms or a word is misspelt."""
    return list(chain.from_iterable(map(_grams, filter(str.isalpha, unstemmed))))


@lru_cache(maxsize=50_000)
def _grams(word: str) -> list[str]:
    marked = f"_{word}"
    return [marked[n : n + GRAM] for n in range(max(1, len(marked) - GRAM + 1))]


def article_token(article: str) -> str:
    return f"#{article}"


def force_token(in_force: bool) -> str:
    return "#in-force" if in_force else "#not-in-force"
