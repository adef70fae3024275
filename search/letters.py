"""Kyrgyz letters that an encoding lost. Windows-1251 has no ң, ө or ү, and saves each as a question mark."""

import re
from collections.abc import Iterable

from core.translation import gettext as _
from search import language as languages

KYRGYZ = re.compile("[ңөүӊѳɵ]", re.IGNORECASE)

_BEFORE_A_LETTER = re.compile(r"(?<!\?)\?++(?=[а-яё])", re.IGNORECASE)
_OPENS_A_WORD = re.compile(r"(?<![\w?!)»\"])\?+[а-яё]", re.IGNORECASE)
_ENDS_A_WORD = re.compile(r"[а-яё]\?(?!\s*$)", re.IGNORECASE)  # One mark at the very end is a question.


def survived(texts: Iterable[str]) -> bool:
    """Whether a file with these texts was saved in an encoding that has the letters."""
    return any(map(KYRGYZ.search, texts))


def lost(kyrgyz: str) -> bool:
    """Whether a text that is known to be Kyrgyz has marks where it should have these letters."""
    return not survived([kyrgyz]) and bool(_BEFORE_A_LETTER.search(kyrgyz))


def problem(text: str, language: str, *, intact_file: bool) -> str | None:
    """`language` is what the file states, if anything."""
    if "\ufffd" in text:
        return _("Some letters were lost when this was saved. Type them again.")
    if intact_file or language not in ("", "ky") or not (marks := _BEFORE_A_LETTER.findall(text)):
        return None
    # A Russian question may lack the space after its mark: «уволили?что делать».
    may_be_russian = not language and len(marks) == 1 and not _OPENS_A_WORD.search(text)
    if may_be_russian and languages.detect(text, ["ru", "ky"]) == "ru":
        return None
    return _(
        "Kyrgyz letters (ң, ө, ү) have become “?”, as happens in windows-1251. "
        "Save the original as XLSX or as CSV UTF-8."
    )


def doubtful(text: str, language: str) -> bool:
    """A mark that may be a lost letter, though it may as well be meant."""
    marked = _BEFORE_A_LETTER.search(text) or (language != "ru" and _ENDS_A_WORD.search(text))
    return bool(marked) and not KYRGYZ.search(text)
