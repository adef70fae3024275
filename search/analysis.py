"""Text analysis, written once for indexing, querying and highlighting. The engines get finished tokens."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import Stemmer

from search import kyrgyz

# Raise this whenever any text would get other tokens. Indexes and systems record the version they need.
ANALYSER_VERSION = 2
MAX_TOKEN_LENGTH = 60
CACHED_WORDS = 60_000

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
_ACCENTS = "\u0300-\u036f"
_FOLDED = {"е": "ё", "о": "өѳɵθ", "у": "үұ", "н": "ңӊҥ"}

_LOOK_ALIKES = str.maketrans("abcehkmoptxy", "авсенкмортху")

_THOUSANDS = r"[0-9](?<![\w.,/-].)[0-9]{0,2}(?:[ \u00a0\u2009\u202f][0-9]{3})+(?![0-9])"
_GROUPED = re.compile(_THOUSANDS)
_WORD = re.compile(rf"{_THOUSANDS}[^\W_]*|[^\W_]+(?:[{_INVISIBLE}{_ACCENTS}]+[^\W_]*)*")
_PLAIN_WORD = re.compile(r"\d+|[^\W\d_]+")  # 16мм is 16 мм
_CYRILLIC = re.compile("[а-яА-ЯёөүңЁӨҮҢ]+")
_LATIN = re.compile("[a-z]")
_MIXED = re.compile(r"(?<![a-zа-я])(?=[a-z]*[а-я])[а-яabcehkmoptxy]+(?![a-zа-я])")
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
    if _LATIN.search(text):
        text = _MIXED.sub(lambda word: cyrillic(word[0]), text)
    return " ".join(close_numbers(_DASH.sub("-", text)).split())


def cyrillic(text: str) -> str:
    """Folded text with each Latin letter that looks like a Cyrillic one replaced by it."""
    return text.translate(_LOOK_ALIKES)


def close_numbers(text: str) -> str:
    """10 000 is 10000."""
    return _GROUPED.sub(lambda number: "".join(number[0].split()), text)


def words(text: str) -> list[str]:
    """Normalised, but not stemmed, and with the stop words."""
    return [word for written in _WORD.findall(text) for word in _plain_words(written)]


@lru_cache(maxsize=CACHED_WORDS)
def stem(word: str, language: str) -> str:
    return _STEMMERS.get(language, str)(word)


def is_stop_word(word: str, language: str) -> bool:
    return word in _STOP_WORDS.get(language, ())


def tokens(text: str, language: str) -> list[str]:
    return [token for word in _WORD.findall(text) for token in _word_tokens(word, language)]


def spans(text: str, language: str) -> list[tuple[int, int, str]]:
    """Each of `tokens` with the start and end of its word in the original text."""
    return [
        (*word.span(), token) for word in _WORD.finditer(text) for token in _word_tokens(word[0], language)
    ]


@lru_cache(maxsize=CACHED_WORDS)
def _plain_words(written: str) -> tuple[str, ...]:
    if _CYRILLIC.fullmatch(written):  # as nearly all are
        return (fold(written)[:MAX_TOKEN_LENGTH],)
    return tuple(word[:MAX_TOKEN_LENGTH] for word in _PLAIN_WORD.findall(normalise(written)))


@lru_cache(maxsize=CACHED_WORDS)
def _word_tokens(written: str, language: str) -> tuple[str, ...]:
    return tuple(stem(word, language) for word in _plain_words(written) if not is_stop_word(word, language))


_snowball = Stemmer.Stemmer("russian", 0)
_snowball_lock = threading.Lock()


def _russian_stem(word: str) -> str:
    with _snowball_lock:  # A Snowball stemmer keeps state between the steps of one call.
        return _snowball.stemWord(word)


def _stop_words(words: str) -> frozenset[str]:
    return frozenset(normalise(words).split())


_STEMMERS: dict[str, Callable[[str], str]] = {"ru": _russian_stem, "ky": kyrgyz.stem}
# Closed classes only: pronouns, prepositions, conjunctions, particles, question words and auxiliaries.
_STOP_WORDS = {
    "ru": _stop_words(
        """а без бы был была были было быть будет будут в вам вас ваш во вот все вы где да для до его ее ей
        ему если есть еще же за зачем и из или им их к как какая какие каким каких какого какое какой каком
        какую каков какова каковы кем ко когда кого кому кто куда ли либо меня мне мной мое моего моей моем
        моему мои моих мой мою моя мы мочь могу могут может можем можно на над надо нам нас наш наша наши не
        него нее ней нему нет ни нибудь ним них но ну нужно о об он она они оно от откуда очень по под
        почему при про с сам себе себя сколько скольки со та так такое также там те тебе тебя тем то того
        тоже тот тут ты у уже чего чем что чтобы эта эти это этого этой этом этот эту я"""
    ),
    "ky": _stop_words(
        """ал алар алардын анан анда аны анын ага бар барбы бардык беле биз бизге биздин бизди бирок боюнча
        болобу болот болуп болсо бул го гана да дагы деген дейт деп жана же жатам жатат жөнүндө кайда кайдан
        кайсы кайсыл кайсылар кандай кантип канча канчага качан керек керекпи ким кимге кимди кимдин мага
        мен менде менден менен мени менин мүмкүн мүмкүнбү ошол ошондой сен сиз тууралуу ушул үчүн эгер
        эгерде экен эле эми эмес эмне эмнеге эмнелер эмнени"""
    ),
}
