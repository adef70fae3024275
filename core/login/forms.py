from typing import Any

from allauth.account import forms as account_forms
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.contrib.auth.forms import UsernameField
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from core import audit


def _password(label: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=label, strip=False, widget=widget)


def _code(label: Any, **options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True})
    return forms.CharField(label=label, max_length=20, widget=widget, **options)


class LoginForm(account_forms.LoginForm):
    password = _password(_("Password"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"] = UsernameField(label=_("username"), max_length=150)
        self.fields["login"].widget.attrs["autofocus"] = True

    def add_prefix(self, field_name: str) -> str:
        """Scripts and password managers know the field as `username`."""
        return "username" if field_name == "login" else field_name


class PasswordForm(account_forms.ReauthenticateForm):
    password = _password(_("Your password"))


class CodeForm(AuthenticateForm):
    code = _code(_("Code from the app"), help_text=_("If the phone is lost, type a recovery code."))

    def _emit_authentication_failed(self, authenticator: Any) -> None:
        """Whoever got this far knows the password, which its owner should learn."""
        with transaction.atomic():
            audit.record(audit.SITE, None, "login.code_failed", f"person:{self.user.pk}")


class FirstCodeForm(ActivateTOTPForm):
    code = _code(_("Code from the app"))


class ForgottenForm(forms.Form):
    name = forms.CharField(label=_("Username or e-mail"), max_length=254)
