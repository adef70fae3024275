"""People, their roles and the languages they read."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.errors import Forbidden, Refused
from core.models import Language, User

AUDITED = ("username", "name", "is_active")


def require_admin(actor: User | None) -> None:
    """An actor of None is a command: whoever runs one already holds the store."""
    if actor and not actor.is_staff:
        raise Forbidden(_("Only an admin may do this."))


def require_engineer(actor: User | None) -> None:
    if actor and not (actor.is_active and (actor.is_engineer or actor.is_admin)):
        raise Forbidden(_("Only an engineer or an admin may do this."))


@transaction.atomic
def save_person(actor: User | None, person: User, languages: Iterable[Language]) -> User:
    require_admin(actor)
    audit.lock(audit.SITE)
    stored = User.objects.filter(pk=person.pk).first()
    before = _describe(stored) if stored else None
    admins = User.objects.filter(is_active=True, is_admin=True)
    if stored and stored.is_staff and not person.is_staff and admins.count() == 1:
        raise Refused(_("This is the last active admin. Make someone else an admin first."))
    person.save()
    person.languages.set(languages)
    if (after := _describe(person)) != before:
        action = "person.changed" if stored else "person.created"
        audit.record(audit.SITE, actor, action, f"person:{person.pk}", before=before, after=after)
    if stored and stored.password != person.password:
        audit.record(audit.SITE, actor, "person.password_changed", f"person:{person.pk}")
    return person


@transaction.atomic
def change_password(person: User) -> None:
    """Store the password that a person has just set for themselves."""
    person.save(update_fields=["password"])
    audit.record(audit.SITE, person, "person.password_changed", f"person:{person.pk}")


@transaction.atomic
def save_language(actor: User | None, language: Language) -> None:
    require_admin(actor)
    before = Language.objects.filter(pk=language.pk).values("name").first()
    language.save()
    after = {"name": language.name}
    audit.record(audit.SITE, actor, "language.saved", f"language:{language.pk}", before=before, after=after)


def _describe(person: User) -> dict[str, object]:
    """The e-mail address stays out of a trail that can never be edited."""
    languages = sorted(person.languages.values_list("code", flat=True))
    return {**{field: getattr(person, field) for field in AUDITED}, **person.roles, "languages": languages}
