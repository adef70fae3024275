"""Writing a query and its need."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.drafting import Need
from annotation.forms.base import ScreenedForm, long_text
from annotation.models import Query
from annotation.models.queries import MAX_WORDING


def _one_of(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, required=False)


class NeedForm(ScreenedForm):
    """No field is required here, because a draft may be saved unfinished. The lock asks for them all."""

    need = long_text(_("Information need"), required=False)
    origin = _one_of(
        _("Origin"), [choice for choice in Query.Origin.choices if choice[0] != Query.Origin.SAMPLE]
    )
    kind = _one_of(_("Kind of query"), Query.Kind.choices)
    law = _one_of(_("It asks for"), Query.Law.choices)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.initial.get("origin") == Query.Origin.SAMPLE:
            self.fields["origin"] = _one_of(_("Origin"), Query.Origin.choices)

    @property
    def stated_need(self) -> Need:
        values = self.cleaned_data
        # A browser sends CRLF, and an untouched need must compare equal to the stored one.
        return Need(values["need"].replace("\r\n", "\n"), values["origin"], values["kind"], values["law"])


class DraftForm(NeedForm):
    revision = forms.IntegerField(required=False)
    wording = forms.CharField(label=_("Wording"), max_length=MAX_WORDING)
    public_only = forms.BooleanField(label=_("The query uses no closed material"), required=False)
