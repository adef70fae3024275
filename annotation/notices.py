"""Telling people by e-mail that something waits for them. No query's text is ever in a message."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from annotation import policy
from annotation.models import Query, Slot
from core import mail
from core.models import User

ASSIGNED = _("New work is assigned to you")
REVIEW = _("A query waits for your review")
RETURNED = _("A query is returned to you")
DISPUTE = _("A dispute waits for your answer")


def tell_owner(actor: User | None, query: Query, news: Any) -> None:
    tell(actor, [query.slot.owner], news, [query.slot])


def tell_reviewer(actor: User | None, query: Query, news: Any) -> None:
    """Until someone has the review, everyone who could take it is told."""
    reviewers = [query.slot.reviewer] if query.slot.reviewer else policy.possible_reviewers(query)
    tell(actor, reviewers, news, [query.slot])


def tell_other(actor: User, query: Query, news: Any) -> None:
    (tell_reviewer if actor.pk == query.slot.owner_id else tell_owner)(actor, query, news)


def tell(actor: User | None, people: Iterable[User | None], news: Any, slots: Sequence[Slot]) -> None:
    """The message is in the first slot's language, which its recipient is known to read."""
    language = slots[0].language_id
    with translation.override(language if language in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE):
        subject = f"Taraza: {news}"
        lines = [f"{news}.", "", slots[0].set.title]
        lines += [f"{slot} {_link(slot)}".strip() for slot in slots]
    members = set(slots[0].set.members.all())
    for person in people:
        if person in members and person != actor:
            mail.send_later(person, subject, "\n".join(lines) + "\n")


def _link(slot: Slot) -> str:
    return settings.TARAZA_URL + slot.get_absolute_url() if settings.TARAZA_URL else ""
