"""One of ЦБД's Word files as a record. It holds one edition, and does not say which act's."""

import json
import re
from collections.abc import Mapping
from pathlib import Path, PurePath

from core import limits
from core.errors import Refused
from core.files import text_of
from search import aliases
from search.language import detect, language_code
from search.sources import masthead, word_docx, word_html

LANGUAGES = ("ru", "ky")

_HTML = (".html", ".htm")
_UNREAD = (".doc", ".rtf", ".odt", ".pdf", ".mht", ".mhtml")
# The ending in brackets is what a browser adds to a second download.
_NAME = re.compile(r"(?P<code>\S+)-(?P<language>ru|ky|kg)(?: ?\(\d+\))?", re.IGNORECASE)


def recognises(path: Path, name: str) -> bool:
    ending = PurePath(name).suffix.lower()
    if ending == ".json" and path.is_file():  # JSON Lines files are named so too.
        with path.open("rb") as file:
            return b'"contentRu"' in file.read(4096)
    return ending in (".docx", *_HTML, *_UNREAD)


def record(path: Path, name: str, given: Mapping[str, str]) -> dict[str, str]:
    """What a person gives comes before the file's name, and that before what the text states."""
    stem, ending = PurePath(name).stem, PurePath(name).suffix.lower()
    text = _text(path, ending)
    if not text:
        raise Refused("The file holds no text. If it is a scan, it needs recognising first.")
    named = _NAME.fullmatch(stem)
    code = given.get("document_code")
    if not code:
        advice = f"Name the file CODE-LANGUAGE{ending}, such as 112309-ru{ending}, or give --code."
        if not named:
            raise Refused(f"The file does not say its act's code. {advice}")
        if "edition" in stem.lower():
            raise Refused(f"The number in this name is an edition's, not the act's code. {advice}")
        code = named["code"]
    language = given.get("language") or _language(text, language_code(named["language"]) if named else "")
    known = {"document_code": aliases.resolve([code])[code], "language": language, "text": text}
    return {"title": ""} | masthead.read(text) | dict(given) | known


def edition_text(reply: object) -> str:
    """The text in a reply to GetEdition, which is in `contentRu` whatever its language."""
    html = (reply.get("contentRu") or reply.get("contentKg")) if isinstance(reply, dict) else None
    return word_html.text(html) if isinstance(html, str) else ""


def _text(path: Path, ending: str) -> str:
    if ending in _UNREAD:
        raise Refused(f"{ending} files are not read. Open it in Word and save it as .docx.")
    if ending == ".docx":
        return word_docx.text(path)
    if path.stat().st_size > limits.WORD_FILE:
        raise Refused(f"It is larger than {limits.WORD_FILE // limits.MEGABYTE} MB. Remove its pictures.")
    content = text_of(path.read_bytes(), path.name)
    if ending in _HTML:
        return word_html.text(content)
    try:
        return edition_text(json.loads(content))
    except (RecursionError, ValueError) as error:
        raise Refused(f"This is not one whole reply to GetEdition ({error}). Save it again.") from error


def _language(text: str, named: str) -> str:
    detected = detect(text, LANGUAGES)
    if named and detected and named != detected:
        raise Refused(
            f"The name says {named}, but the text reads as {detected}. Rename it or give --language."
        )
    if not (language := named or detected):
        raise Refused(
            "The text's language is unclear. End the file's name with -ru or -ky, or give --language."
        )
    return language
