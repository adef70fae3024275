"""Joining, by the first admin's link or by invitation, and the list of people."""

from collections.abc import Callable

from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core import accounts, first_admin, invitations, limits
from core.errors import Refused
from core.forms import InvitationForm, NewPersonForm
from core.links import absolute
from core.login import resets, totp
from core.login.adapters import TOO_MANY
from core.models import Invitation, User
from core.submissions import Request, posted
from core.views.errors import throttled


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    first_admin.check(token)
    return _join(request, None, lambda person: first_admin.create(token, person))


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    return _join(request, invitations.find(secret), lambda person: invitations.accept(secret, person))


def password(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    if form.is_bound and not ratelimit.consume(request, action="change_password"):
        return throttled(
            request, TOO_MANY, limits.LOGIN_PAUSE
        )  # An open tab is no place to guess the old one.
    if form.is_valid():
        accounts.change_password(form.save(commit=False))
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password is changed."))
        return redirect("home")
    return render(request, "core/password.html", {"form": form})


def people(request: Request) -> HttpResponse:
    accounts.require_admin(request.user)
    form, link = InvitationForm(posted(request)), ""
    if form.is_valid():
        try:
            secret = invitations.invite(request.user, form.instance, form.cleaned_data["languages"])
        except Refused as refusal:
            form.refuse(refusal)
        else:  # No redirect: the link would have to be stored to survive one.
            link = absolute(reverse("join", args=[secret]), request)
            form = InvitationForm()
    context = {
        "form": form,
        "link": link,
        "people": User.objects.order_by("-is_active", "username").prefetch_related("languages"),
        "invitations": Invitation.objects.open().prefetch_related("languages"),
    }
    return render(request, "core/people.html", context, status=form.status)


@never_cache
def recovery(request: Request, pk: int) -> HttpResponse:
    accounts.require_admin(request.user)
    person, link = get_object_or_404(User, pk=pk), ""
    if posted(request, "reset"):
        link = absolute(resets.issue(request.user, person), request)
    elif posted(request, "clear") and totp.switch_off(request.user, person):
        messages.success(request, _("Two-step login is off."))
    context = {"person": person, "link": link, "codes_left": totp.codes_left(person)}
    return render(request, "core/recovery.html", context)


@require_POST
def revoke_invitation(request: Request, pk: int) -> HttpResponse:
    invitations.revoke(request.user, pk)
    return redirect("people")


def _join(
    request: HttpRequest, invitation: Invitation | None, create: Callable[[User], User]
) -> HttpResponse:
    form = NewPersonForm(posted(request), initial={"name": invitation.name} if invitation else None)
    if form.is_valid():
        login(request, create(form.save(commit=False)))
        return redirect("security" if settings.OIDC_ISSUER else "home")  # There they link their account.
    return render(request, "core/join.html", {"form": form, "invitation": invitation})
