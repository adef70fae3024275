"""API tokens."""

import secrets

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from core import audit
from core.accounts import require_admin
from core.canonical import sha256
from core.models import ApiToken, User


@transaction.atomic
def create(actor: User | None, user: User) -> str:
    """Return the token itself, which cannot be read again."""
    require_admin(actor)
    secret = "trz_" + secrets.token_urlsafe(32)
    token = ApiToken.objects.create(user=user, digest=sha256(secret))
    audit.record(audit.SITE, actor, "token.created", f"person:{user.pk}", after={"token": token.pk})
    return secret


@transaction.atomic
def revoke(actor: User | None, token: ApiToken) -> None:
    require_admin(actor)
    if ApiToken.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(
            audit.SITE, actor, "token.revoked", f"person:{token.user_id}", before={"token": token.pk}
        )


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        live = ApiToken.objects.filter(revoked_at=None, user__is_active=True).select_related("user")
        if token := live.filter(digest=sha256(key)).first():
            return token.user, token
        raise AuthenticationFailed(_("This token is unknown or revoked."))
