"""API tokens. Each acts as its person, and only reads unless it was made to write."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from core import audit
from core.accounts import require_admin
from core.canonical import sha256
from core.errors import Forbidden, Refused
from core.models import ApiToken, User
from core.models.accounts import MAX_TOKEN_NAME

DEFAULT_DAYS = 365
MAX_DAYS = 3650


@transaction.atomic
def create(
    actor: User | None, user: User, name: str = "", *, days: int = DEFAULT_DAYS, can_write: bool = False
) -> str:
    """Return the token itself, which cannot be read again."""
    if actor not in (None, user):  # Not even an admin: what the token did would bear another's name.
        raise Forbidden(_("People make tokens only for themselves."))
    problems = []
    if len(name) > MAX_TOKEN_NAME or not name.isprintable():
        message = _("A token's name is one line of up to %(limit)d characters.")
        problems.append(message % {"limit": MAX_TOKEN_NAME})
    if not 1 <= days <= MAX_DAYS:
        problems.append(_("A token lasts from 1 to %(limit)d days.") % {"limit": MAX_DAYS})
    if problems:
        raise Refused(*problems)
    secret, expires_at = "trz_" + secrets.token_urlsafe(32), timezone.now() + timedelta(days=days)
    token = user.tokens.create(digest=sha256(secret), name=name, can_write=can_write, expires_at=expires_at)
    after = {"token": token.pk, "can_write": can_write, "days": days}
    audit.record(audit.SITE, actor, "token.created", f"person:{user.pk}", after=after)
    return secret


@transaction.atomic
def revoke(actor: User | None, token: ApiToken) -> None:
    if actor != token.user:
        require_admin(actor)
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(
            audit.SITE, actor, "token.revoked", f"person:{token.user_id}", before={"token": token.pk}
        )


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        live = ApiToken.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
        if not (token := live.filter(digest=sha256(key)).first()):
            raise AuthenticationFailed(_("This token is unknown or revoked."))
        if token.expired:
            raise AuthenticationFailed(_("This token has expired. Make a new one."))
        return token.user, token
