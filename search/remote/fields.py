"""The settings that both kinds of the team's own search have."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.errors import Refused
from search.remote import hosts, templates


class AddressField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(label=_("Address"), max_length=500)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            hosts.locate(value)
        except Refused as refusal:
            raise forms.ValidationError(refusal.problems) from refusal

    def bound_data(self, data: Any, initial: Any) -> Any:
        """The page that refuses a password or a key does not show it again."""
        return data and re.sub(r"(?s)^(\s*\w+://)?.*@|\?.*", r"\1", data)


class TemplateField(forms.CharField):
    """Kept as text, so that its layout and the order of its keys survive any database."""

    def __init__(self, initial: str, *, opensearch: bool) -> None:
        widget = forms.Textarea({"class": "code", "spellcheck": "false"})
        super().__init__(label=_("Query template"), initial=initial, max_length=50_000, widget=widget)
        self.opensearch = opensearch

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            templates.check(value, opensearch=self.opensearch)
        except Refused as refusal:
            raise forms.ValidationError(refusal.problems) from refusal


def path(label: Any, initial: str = "", *, required: bool = False) -> forms.RegexField:
    dotted = r"\A[^\s.,*\\]+(\.[^\s.,*\\]+)*\Z"
    return forms.RegexField(
        dotted, label=label, initial=initial, required=required, strip=True, max_length=200
    )


def code_path() -> forms.RegexField:
    return path(_("Field with the document code"), "document_code", required=True)


def article_path() -> forms.RegexField:
    return path(_("Field with the article's number, if any"))
