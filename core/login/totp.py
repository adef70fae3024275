"""A person's second step: a code from an authenticator app, or one of ten recovery codes."""

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.db import transaction
from django.utils.translation import gettext as _

from core import accounts, audit
from core.errors import Conflict
from core.models import User


def codes_left(person: User) -> int | None:
    """None for a person who has no second step."""
    codes = Authenticator.objects.filter(user=person, type=Authenticator.Type.RECOVERY_CODES).first()
    return len(codes.wrap().get_unused_codes()) if codes else None


@transaction.atomic
def switch_on(person: User, secret: str) -> list[str]:
    """Return the recovery codes, which no page shows again."""
    audit.lock(audit.SITE)
    if Authenticator.objects.filter(user=person).exists():
        raise Conflict(_("Two-step login is on already."))
    TOTP.activate(person, secret)
    audit.record(audit.SITE, person, "totp.switched_on", f"person:{person.pk}")
    return RecoveryCodes.activate(person).get_unused_codes()


@transaction.atomic
def switch_off(actor: User | None, person: User) -> bool:
    """Whether it was on."""
    if actor != person:
        accounts.require_admin(actor)
    audit.lock(audit.SITE)
    if deleted := Authenticator.objects.filter(user=person).delete()[0]:
        audit.record(audit.SITE, actor, "totp.switched_off", f"person:{person.pk}")
    return bool(deleted)
