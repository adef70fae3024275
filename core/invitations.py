"""Bringing people in by a link, so that no admin ever knows their password."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core import accounts, audit
from core.canonical import sha256
from core.errors import Forbidden, Refused
from core.models import Invitation, Language, User

LIFETIME = timedelta(days=7)


@transaction.atomic
def invite(actor: User, invitation: Invitation, languages: Collection[Language]) -> str:
    """Return the link's secret, which cannot be read again."""
    accounts.require_admin(actor)
    if not any(invitation.roles.values()):
        raise Refused(_("Choose at least one role."))
    if invitation.is_annotator and not languages:
        raise Refused(_("An annotator must read at least one language."))
    secret = secrets.token_urlsafe(24)
    invitation.digest, invitation.invited_by = sha256(secret), actor
    invitation.expires_at = timezone.now() + LIFETIME
    invitation.save()
    invitation.languages.set(languages)
    after = {**invitation.roles, "languages": sorted(language.code for language in languages)}
    audit.record(audit.SITE, actor, "invitation.created", f"invitation:{invitation.pk}", after=after)
    return secret


@transaction.atomic
def revoke(actor: User, pk: int) -> None:
    accounts.require_admin(actor)
    audit.lock(audit.SITE)
    if Invitation.objects.filter(pk=pk).delete()[0]:
        audit.record(audit.SITE, actor, "invitation.revoked", f"invitation:{pk}")


def find(secret: str) -> Invitation:
    if invitation := Invitation.objects.open().filter(digest=sha256(secret)).first():
        return invitation
    raise Forbidden(_("This invitation is used, revoked or expired. Ask an admin for a new one."))


@transaction.atomic
def accept(secret: str, person: User) -> User:
    audit.lock(audit.SITE)
    invitation = find(secret)
    for role, held in invitation.roles.items():
        setattr(person, role, held)
    accounts.save_person(invitation.invited_by, person, invitation.languages.all())
    audit.record(audit.SITE, person, "invitation.accepted", f"invitation:{invitation.pk}")
    invitation.delete()
    return person
