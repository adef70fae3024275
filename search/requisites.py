"""The values by which acts can be filtered."""

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from core.errors import Refused
from search.analysis import normalise
from search.models import Document, LexicalIndex

LISTED = {"type": _("Type of act"), "authority": _("Authority"), "status": _("Status")}


def among(acts: QuerySet[Document], known: dict[str, list[str]]) -> dict[str, list[str]]:
    """Those that these acts have, and the known ones."""
    rows = list(acts.values(*LISTED).distinct())
    return {name: sorted({*known.get(name, ()), *(row[name] for row in rows)} - {""}) for name in LISTED}


def values(name: str) -> list[str]:
    """They are kept with the index, so that no page has to read every act."""
    held = LexicalIndex.objects.filter(is_live=True).values_list("requisites", flat=True).first()
    return held[name] if held else []


def stored_value(name: str, typed: str) -> str:
    """The value that a person means, in whatever case they typed it."""
    known = values(name)
    same = [value for value in known if normalise(value) == normalise(typed)]
    if not same:
        raise Refused(f"No act has the {name} {typed!r}. Known: {'; '.join(known[:30]) or 'none'}.")
    return typed if typed in same else same[0]
