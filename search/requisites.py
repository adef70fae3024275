"""The values by which acts can be filtered."""

from django.utils.translation import gettext_lazy as _

from core.errors import Refused
from search.analysis import normalise
from search.models import Document

LISTED = {"type": _("Type of act"), "authority": _("Authority"), "status": _("Status")}


def values(name: str) -> list[str]:
    return sorted(Document.objects.exclude(**{name: ""}).values_list(name, flat=True).distinct())


def stored_value(name: str, typed: str) -> str:
    """The value that a person means, in whatever case they typed it."""
    known = values(name)
    same = [value for value in known if normalise(value) == normalise(typed)]
    if not same:
        raise Refused(f"No act has the {name} {typed!r}. Known: {'; '.join(known[:30]) or 'none'}.")
    return typed if typed in same else same[0]
