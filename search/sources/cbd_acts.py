"""The ministry's replies about one act, as corpus records."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Max

from search.language import detect
from search.models import Edition
from search.sources import masthead, word
from search.sources.cbd_client import CallFailed, Client

PAGE = "https://cbd.minjust.gov.kg/{code}"

_TITLES = {"ru": ("nameRus", "nameRu"), "ky": ("nameKyr", "nameKg")}  # in GetDocument, and in a list's row
_DAY = re.compile(r"(?<!\d)(\d\d?)\s*[-.,/ ]\s*(\d\d?)\s*[-.,/ ]\s*((?:19|20)\d\d)(?!\d)")


def field(reply: object, *path: str) -> str:
    """The text at this path in a reply, any part of which may be null or missing."""
    for key in path:
        reply = reply.get(key) if isinstance(reply, dict) else None
    return str(reply).strip() if isinstance(reply, str | int) else ""


@dataclass(frozen=True)
class Act:
    asked: str  # the code by which it was listed or named, in either form
    row: Mapping[str, Any]  # empty unless it came from a list
    card: Mapping[str, Any]  # the reply to GetDocument

    @classmethod
    def look_up(cls, client: Client, asked: str, row: Mapping[str, Any]) -> Act:
        card = client.document(asked) or {}
        if not field(card, "documentCode"):
            raise CallFailed("ЦБД has no act with this code.")
        editions = card.get("editions")
        if not (isinstance(editions, list) and editions and field(editions[-1], "id")):
            raise CallFailed("ЦБД lists no edition of it.")
        return cls(asked, row, card)

    @property
    def code(self) -> str:
        return field(self.card, "documentCode")

    @property
    def edition_id(self) -> str:
        return field(self.card["editions"][-1], "id")

    @property
    def status(self) -> str:
        return field(self.card, "status", "nameRus") or field(self.row, "status")

    def records(self, client: Client) -> list[dict[str, Any]]:
        """Its last edition, in each language that has a text."""
        adopted = field(self.card, "dateAdopted") or field(self.row, "dateAdopted")
        shared = {
            "document_code": self.code,
            "aliases": [self.asked],
            "edition": self._date(adopted),
            "type": field(self.card, "refTypeId", "nameRus") or field(self.row, "vid"),
            "number": field(self.card, "number"),
            "adopted": adopted,
            "authority": field(self.row, "organ") or field(self.card, "authoritiesId", "nameRus"),
            "status": self.status,
            "url": PAGE.format(code=self.code),
        }
        return [
            shared | {"language": language, "title": self._title(language, text), "text": text}
            for language, text in self._texts(client).items()
        ]

    def _texts(self, client: Client) -> dict[str, str]:
        # Only the text is taken from these replies: their id and date may be another edition's.
        replies = {language: client.edition(self.edition_id, language) for language in word.LANGUAGES}
        texts = {language: text for language, reply in replies.items() if (text := word.edition_text(reply))}
        if not texts:
            raise CallFailed(f"Edition {self.edition_id} has no text in either language.")
        if len(set(texts.values())) > 1:
            return texts
        language, text = next(iter(texts.items()))  # With no translation, either call may give the original.
        return {detect(text, word.LANGUAGES) or language: text}

    def _title(self, language: str, text: str) -> str:
        in_card, in_row = _TITLES[language]
        return field(self.card, in_card) or field(self.row, in_row) or masthead.read(text).get("title", "")

    def _date(self, adopted: str) -> str:
        """The last edition must become the searched one, so it is never dated before one that is stored."""
        days = (_day(field(edition, "nameRus")) for edition in reversed(self.card["editions"]))
        stated = next(filter(None, days), adopted[:10])
        stored = Edition.objects.filter(document__code=self.code).aggregate(last=Max("date"))["last"]
        return max(stated, str(stored or ""))


def _day(written: str) -> str:
    with suppress(ValueError):
        if found := _DAY.search(written):
            return str(date(int(found[3]), int(found[2]), int(found[1])))
    return ""
