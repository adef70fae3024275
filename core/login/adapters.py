"""Where Taraza's rules enter allauth's login."""

from typing import Any, NoReturn

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from allauth.mfa.adapter import DefaultMFAAdapter
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core import audit
from core.errors import Forbidden
from core.models import User
from core.proxy import client_address

THROTTLED = "too_many_login_attempts"
TOO_MANY = _("Too many attempts. Wait a few minutes, then try again.")


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("The username or the password is wrong. Capital letters matter."),
        "incorrect_password": _("The password is wrong."),
        "rate_limited": TOO_MANY,
        THROTTLED: TOO_MANY,
    }

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth counts by the username alone, which lets any stranger keep its owner out."""
        return f"{client_address(request)} {credentials['username']}"

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        super().pre_authenticate(request, **credentials)
        if not ratelimit.consume(request, action="login_from_anywhere", key=credentials["username"]):
            raise self.validation_error(THROTTLED)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        """An unknown name is not recorded: it may be a password typed into the wrong field."""
        if person := User.objects.filter(username=credentials["username"]).first():
            with transaction.atomic():
                audit.record(audit.SITE, None, "login.failed", f"person:{person.pk}")

    def login(self, request: HttpRequest, user: User) -> None:
        if not user.is_active:  # Deactivated between the password and the code.
            self.respond_user_inactive(request, user)
        with transaction.atomic():
            audit.record(audit.SITE, user, "login.succeeded", f"person:{user.pk}")
            super().login(request, user)

    def respond_user_inactive(self, request: HttpRequest, user: User) -> NoReturn:
        raise Forbidden(_("This account is deactivated."))

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The pages say what happened in their own words."""


class CodeAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": _("The code is wrong or used.")}
