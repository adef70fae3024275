from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.forms import Form
from core.models import User
from search import systems
from search.models import SystemVersion


def _weight(field: str, label: Any) -> forms.FloatField:
    return forms.FloatField(
        label=label, initial=systems.DEFAULT_WEIGHTS[field], min_value=0, max_value=systems.MAX_WEIGHT
    )


class SystemForm(Form):
    name = forms.SlugField(
        label=_("Name"), max_length=50, help_text=_("The name of an existing system makes its next version.")
    )
    title = _weight("title", _("Weight of the act's title"))
    heading = _weight("heading", _("Weight of the article's heading"))
    text = _weight("text", _("Weight of the article's text"))

    @staticmethod
    def initial_for(version: SystemVersion) -> dict[str, Any]:
        return {"name": version.system.name, **version.config["weights"]}

    def save(self, actor: User | None) -> SystemVersion:
        weights = {field: self.cleaned_data[field] for field in systems.DEFAULT_WEIGHTS}
        name = self.cleaned_data["name"]
        return systems.save(actor, name, SystemVersion.Kind.LEXICAL.value, {"weights": weights})
