"""The pages of someone who is not logged in yet."""

from collections.abc import Callable
from typing import Any

from allauth.account.stages import LoginStageController
from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_POST

from core import limits
from core.login import resets
from core.login.adapters import THROTTLED, TOO_MANY
from core.login.forms import CodeForm, ForgottenForm, LoginForm
from core.submissions import posted


def _entrance(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    return login_not_required(never_cache(sensitive_post_parameters()(view)))


@_entrance
def log_in(request: HttpRequest) -> HttpResponse:
    form, next_url = LoginForm(posted(request), request=request), get_next_redirect_url(request)
    if form.is_valid():
        return form.login(request, next_url)
    return show(request, "core/login.html", form, next=next_url or "", provider=provider_name())


@_entrance
def code(request: HttpRequest) -> HttpResponse:
    if not (stage := LoginStageController.enter(request, "mfa_authenticate")):
        return redirect("login")
    form = CodeForm(posted(request), user=stage.login.user)
    if form.is_valid():
        form.save()
        return stage.exit()
    return show(request, "core/code.html", form)


@_entrance
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if resets.by_mail() and form.is_valid():
        name = form.cleaned_data["name"]
        if ratelimit.consume(request, action="reset_password", key=name.lower()):
            resets.ask(name)
            messages.success(request, _("If that account has an e-mail address, a link is on its way there."))
            return redirect("login")
        form.add_error(None, forms.ValidationError(TOO_MANY, THROTTLED))
    return show(request, "core/forgotten.html", form, by_mail=resets.by_mail())


@_entrance
def reset(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    form = SetPasswordForm(resets.find(pk, token), posted(request))
    if form.is_valid():
        resets.complete(token, form.save(commit=False))
        messages.success(request, _("Your password is changed."))
        return redirect("login")
    return render(request, "core/password.html", {"form": form})


@_entrance
@require_POST
def oidc_login(request: HttpRequest) -> HttpResponse:
    return leave_for_provider(request, "login", get_next_redirect_url(request))


@_entrance
@require_GET
def oidc_callback(request: HttpRequest) -> HttpResponse:
    return _oidc().finish(request)


def leave_for_provider(request: HttpRequest, process: str, next_url: str | None = None) -> HttpResponse:
    """No redirect: browsers hold one that follows a form to the policy's `form-action 'self'`."""
    url = _oidc().start(request, process, next_url)
    response = render(request, "core/leaving.html", {"url": url, "provider": provider_name()})
    response["Refresh"] = f"0; url={url}"
    return response


def provider_name() -> str:
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""


def show(request: HttpRequest, template: str, form: forms.Form, **context: Any) -> HttpResponse:
    response = render(request, template, {"form": form, **context})
    if any(form.has_error(field, code) for field in form.errors for code in (THROTTLED, "rate_limited")):
        response.status_code, response["Retry-After"] = 429, limits.LOGIN_PAUSE
    return response


def _oidc() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    from core.login import oidc

    return oidc
