from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation import free_search
from annotation.forms.base import ScreenedForm
from annotation.models.queries import MAX_WORDING
from core.accounts import require_engineer
from core.errors import Refused
from core.models import Language
from core.submissions import Request, posted
from search import requisites, results, systems
from search.ranking import Filters, Question

UNITS = [("document", _("Documents")), ("article", _("Articles"))]


class SearchForm(ScreenedForm):
    text = forms.CharField(label=_("Text to search for"), max_length=MAX_WORDING)
    systems = forms.MultipleChoiceField(label=_("Systems"), widget=forms.CheckboxSelectMultiple)
    by = forms.ChoiceField(label=_("Rank"), choices=UNITS, required=False)
    language = forms.ChoiceField(label=_("Language of the query"), required=False)
    since = forms.DateField(label=_("Adopted from"), required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(
        label=_("Adopted until"), required=False, widget=forms.DateInput({"type": "date"})
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.versions = {version.system.name: version for version in systems.latest()}
        self.initial["systems"] = [
            name for name, version in self.versions.items() if version.system.is_active
        ]
        fields: dict[str, Any] = self.fields
        fields["systems"].choices = self.versions.items()
        fields["language"].choices = [
            ("", _("Detect")),
            *((each.code, each) for each in Language.objects.all()),
        ]
        for name, label in requisites.LISTED.items():
            choices = [("", _("Any")), *((value, value) for value in requisites.values(name))]
            fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)

    @property
    def filter_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in vars(Filters())]

    @property
    def question(self) -> Question:
        values = self.cleaned_data
        filters = Filters(**{name: values[name] for name in vars(Filters())})
        return Question(
            values["text"], values["language"] or None, by=values["by"] or "document", filters=filters
        )


def search(request: Request) -> HttpResponse:
    """By POST, so that text which is then refused as personal data is in no address and no log."""
    require_engineer(request.user)
    form = SearchForm(posted(request))
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        question, versions = form.question, [form.versions[name] for name in form.cleaned_data["systems"]]
        try:
            answers = free_search.search(request.user, versions, question, form.answered)
        except Refused as refusal:
            form.refuse(refusal)
        else:
            context["filtered"] = bool(question.filters)
            context["sides"] = [
                {"version": version, "problems": answer.problems}
                if isinstance(answer, Refused)
                else {"version": version, **results.describe(answer, question)}
                for version, answer in zip(versions, answers, strict=True)
            ]
    return render(request, "annotation/search.html", context, status=form.status)
