"""Text analysis, written once for indexing, querying and highlighting. The engines get finished tokens."""

import re
import threading
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

import Stemmer

from search import kyrgyz

# Raise this whenever any text would get other tokens. Indexes and systems record the version they need.
ANALYSER_VERSION = 1
MAX_TOKEN_LENGTH = 60

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
_ACCENTS = "\u0300-\u036f"
_FOLDED = {"е": "ё", "о": "өѳɵθ", "у": "үұ", "н": "ңӊҥ"}

_WORD = re.compile(rf"[^\W_]+(?:[{_INVISIBLE}{_ACCENTS}]+[^\W_]*)*")
_PLAIN_WORD = re.compile(r"[^\W_]+")
_UNSEEN = re.compile(rf"[{_INVISIBLE}\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")
_STRESS = re.compile(f"[{_ACCENTS}]")
_SUPERSCRIPT = re.compile("(?<=[0-9])(?=[⁰¹²³⁴-⁹])")
_DASH = re.compile("[\u2010-\u2015\u2212]")


def fold(text: str) -> str:
    """The quick part of `normalise`: case, and the letters that people type for one another."""
    text = text.casefold()
    for plain, variants in _FOLDED.items():
        for variant in variants:
            text = text.replace(variant, plain)
    return text


def normalise(text: str) -> str:
    """One spelling for texts that differ only in how they were typed."""
    text = _SUPERSCRIPT.sub("-", _UNSEEN.sub("", text))  # 21¹ is 21-1, where NFKC alone would give 211
    text = _STRESS.sub("", fold(unicodedata.normalize("NFKC", text)))
    return " ".join(_DASH.sub("-", text).split())


def tokens(text: str, language: str) -> list[str]:
    return [token for word in _WORD.findall(text) for token in _word_tokens(word, language)]


def spans(text: str, language: str) -> list[tuple[int, int, str]]:
    """Each of `tokens` with the start and end of its word in the original text."""
    return [
        (*word.span(), token) for word in _WORD.finditer(text) for token in _word_tokens(word[0], language)
    ]


def query_tokens(text: str, languages: Sequence[str]) -> list[str]:
    """The distinct tokens of a query in all these languages, without the stop words of any.

    Kyrgyz and Russian share many words but stem them differently, and people mix the two in one query.
    """
    words = (word for written in _WORD.findall(text) for word in _plain_words(written))
    readings = ([_word_tokens(word, language) for language in languages] for word in dict.fromkeys(words))
    return list(dict.fromkeys(token for reading in readings if all(reading) for token in chain(*reading)))


def _plain_words(written: str) -> list[str]:
    return _PLAIN_WORD.findall(normalise(written))


@lru_cache(maxsize=200_000)
def _word_tokens(written: str, language: str) -> tuple[str, ...]:
    stem, stop_words = _LANGUAGES.get(language, (str, frozenset()))
    words = _plain_words(written)
    return tuple(stem(word[:MAX_TOKEN_LENGTH]) for word in words if word not in stop_words)


_snowball = Stemmer.Stemmer("russian", 0)
_snowball_lock = threading.Lock()


def _russian_stem(word: str) -> str:
    with _snowball_lock:  # A Snowball stemmer keeps state between the steps of one call.
        return _snowball.stemWord(word)


def _stop_words(words: str) -> frozenset[str]:
    return frozenset(normalise(words).split())


_LANGUAGES: dict[str, tuple[Callable[[str], str], frozenset[str]]] = {
    "ru": (
        _russian_stem,
        _stop_words(
            """а без бы был была были было быть в вам вас во вот все вы где да для до его ее ей ему если есть
            же за и из или им их к как какая какие каким каких какое какой ко когда кто куда ли либо меня мне
            мной мое мои мой моя мы на над нам нас не него нее ней нет ни них но о об он она они оно от по под
            при про с сколько со та так также те тем то того тот ты у уже чем что чтобы эта эти это этого этой
            этом этот я"""
        ),
    ),
    "ky": (
        kyrgyz.stem,
        _stop_words(
            """ал алар алардын анда аны анын бардык биз бирок боюнча бул да дагы деген деп жана же жөнүндө
            кайда кайсы кандай кантип канча качан ким мага мен менен мени менин ошол ошондой сен сиз тууралуу
            ушул үчүн эгер эгерде эле эмес эмне эмнеге"""
        ),
    ),
}
