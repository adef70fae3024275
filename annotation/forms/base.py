from typing import Any

from django import forms

from annotation.models.queries import MAX_TEXT
from annotation.screening import Doubt, Unanswered
from core.errors import Refused
from core.forms import Form


def long_text(label: Any, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=MAX_TEXT, widget=forms.Textarea({"rows": 3}), **options)


class ScreenedForm(Form):
    """Shows a step's warnings as boxes to tick, and hands the ticked ones back to it."""

    data: Any
    doubts: list[Doubt] = []

    @property
    def answered(self) -> list[str]:
        return self.data.getlist("answered") if self.is_bound else self.initial.get("answered", [])

    def refuse(self, refusal: Refused) -> None:
        if isinstance(refusal, Unanswered):
            self.doubts = refusal.doubts
        else:
            super().refuse(refusal)
