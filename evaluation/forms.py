from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.forms import Form
from evaluation import running, tuning
from evaluation.figures import diagnosis
from evaluation.views import presenting
from search import systems
from search.neural import upkeep


class StartForm(Form):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        able = (version for version in systems.latest() if not upkeep.lacks_vectors(version))
        self.versions = {str(version.pk): version for version in able}
        self.fields["system"] = forms.ChoiceField(
            label=_("System"),
            choices=[(pk, str(version)) for pk, version in self.versions.items()],
            initial=systems.current().pk,
        )


class UploadForm(Form):
    name = forms.SlugField(label=_("Name"), max_length=50)
    file = forms.FileField(label=_("Run file in TREC format"))


class HolesForm(Form):
    depth = forms.IntegerField(label=_("Depth"), initial=diagnosis.CUT, min_value=1, max_value=running.DEPTH)


class TuneForm(Form):
    measure = forms.ChoiceField(
        label=_("Measure"), choices=[(name, presenting.label(name)) for name in tuning.MEASURES]
    )


class SaveTuningForm(Form):
    tuning = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.SlugField(label=_("Name"), max_length=50)
