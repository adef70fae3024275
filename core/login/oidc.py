"""The round trip to the OIDC provider. Its libraries are slow to load, so it is imported on first use."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers import registry
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from requests import RequestException

from core.errors import Forbidden
from core.links import absolute
from core.login import identities
from core.models import User

log = logging.getLogger(__name__)


def start(request: HttpRequest, process: str, next_url: str | None = None) -> str:
    """The address at the provider where a `login` or a `connect` goes on."""
    provider = get_adapter().get_provider(request, settings.OIDC_ISSUER)
    try:
        return provider.redirect(request, process, next_url).url
    except RequestException as error:
        _fail(error)


def finish(request: HttpRequest) -> HttpResponse:
    try:
        return OAuth2CallbackView.adapter_view(_Client(request, settings.OIDC_ISSUER))(request)
    except RequestException as error:
        _fail(error)


class Adapter(DefaultSocialAccountAdapter):
    def list_apps(self, *args: Any, **kwargs: Any) -> list[SocialApp]:
        """Identities are stored under the issuer, so another provider's subjects never match them."""
        options = {"server_url": settings.OIDC_ISSUER.rstrip("/"), "scope": ["openid"]}
        app = SocialApp(
            provider="openid_connect",
            provider_id=settings.OIDC_ISSUER,
            client_id=settings.OIDC_CLIENT_ID,
            secret=settings.OIDC_CLIENT_SECRET,
            settings=options | {"oauth_pkce_enabled": True, "fetch_userinfo": False},
        )
        return [app]

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if sociallogin.state["process"] == "connect" and isinstance(request.user, User):
            identities.link(request.user, sociallogin.account.uid)
            raise ImmediateHttpResponse(redirect("security"))
        if not sociallogin.is_existing:
            raise Forbidden(
                _(
                    "Nobody here has linked that account. "
                    "Log in with your password, and link it under “Login and security”."
                )
            )

    def on_authentication_error(self, request: HttpRequest, provider: Any, **about: Any) -> NoReturn:
        _fail(about["exception"] or about["error"])


class _Client(OpenIDConnectOAuth2Adapter):
    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return absolute(reverse("oidc-callback"), request)


class _Provider(OpenIDConnectProvider):
    oauth2_adapter_class = _Client


registry.register(_Provider)  # As an installed app it would load those libraries for every command.


def _fail(cause: object) -> NoReturn:
    log.warning("An OIDC login failed: %r", cause)
    raise Forbidden(_("The provider did not confirm the login. Try again, or use your password."))
