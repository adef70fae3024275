"""A person's own API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core import tokens
from core.errors import Refused
from core.forms import Form
from core.models.accounts import MAX_TOKEN_NAME
from core.submissions import Request, posted


class TokenForm(Form):
    name = forms.CharField(label=_("What it is for"), max_length=MAX_TOKEN_NAME)
    days = forms.IntegerField(
        label=_("Days until it expires"), initial=tokens.DEFAULT_DAYS, min_value=1, max_value=tokens.MAX_DAYS
    )
    can_write = forms.BooleanField(
        label=_("may make changes"),
        help_text=_("Such as starting a run or writing a query. Otherwise the token only reads."),
        required=False,
    )


@never_cache
def token_list(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        try:
            secret = tokens.create(request.user, request.user, **form.cleaned_data)
        except Refused as refusal:
            form.refuse(refusal)
        else:  # No redirect: the token would have to be stored to survive one.
            form = TokenForm()
    listed = request.user.tokens.filter(revoked_at=None).order_by("-pk")
    context = {"form": form, "secret": secret, "tokens": listed}
    return render(request, "core/tokens.html", context, status=form.status)


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    tokens.revoke(request.user, get_object_or_404(request.user.tokens, pk=pk))
    messages.success(request, _("The token is revoked."))
    return redirect("tokens")
