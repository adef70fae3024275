"""What every typed text passes before it is stored or logged."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import personal_data
from annotation.models.queries import MAX_TEXT
from core.canonical import sha256
from core.errors import Refused
from search.models import Alias, Document

FOUND = {
    "pin": gettext_lazy("This holds a 14-digit personal number (ПИН). Remove it."),
    "phone": gettext_lazy("This holds a phone number. Remove it."),
    "email": gettext_lazy("This holds an e-mail address. Remove it."),
    "passport": gettext_lazy("This holds a passport number. Remove it."),
}


@dataclass(frozen=True)
class Doubt:
    """A warning that a person must answer. Its key names the cause, so an answer covers nothing else."""

    key: str
    text: str
    answer: str


class Unanswered(Refused):
    """Carries every doubt, the answered ones too, so that a form can show them all again."""

    def __init__(self, doubts: list[Doubt]) -> None:
        super().__init__(*(doubt.text for doubt in doubts))
        self.doubts = doubts


def problems(text: str, limit: int = MAX_TEXT) -> list[str]:
    """Why a text may not be stored. No message repeats what was found."""
    if len(text) > limit:
        return [_("This is longer than %(limit)d characters.") % {"limit": limit}]
    if re.search("[\0\ud800-\udfff]", text):
        return [_("This holds a character that cannot be stored.")]
    return list(dict.fromkeys(str(FOUND[found.kind]) for found in _findings(text) if found.certain))


def doubts(text: str) -> list[Doubt]:
    numbers = sorted({found.text for found in _findings(text) if not found.certain})
    if not numbers:
        return []
    warning = _("A long number here may be personal data.")
    return [Doubt(f"digits:{sha256(' '.join(numbers))[:8]}", warning, _("It is not personal data"))]


def require_answers(raised: list[Doubt], answered: Collection[str]) -> None:
    if any(doubt.key not in answered for doubt in raised):
        raise Unanswered(raised)


def screen(text: str, answered: Collection[str] = (), limit: int = MAX_TEXT) -> None:
    """Refuse a required text that is empty or may not be stored."""
    if not text.strip():
        raise Refused(_("The text is empty."))
    if found := problems(text, limit):
        raise Refused(*found)
    require_answers(doubts(text), answered)


def _findings(text: str) -> Iterator[personal_data.Finding]:
    for found in personal_data.find(text):
        if not any(model.objects.filter(code=found.text).exists() for model in (Document, Alias)):
            yield found
