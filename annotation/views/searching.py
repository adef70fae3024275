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
from core.submissions import Request, posted
from search import systems
from search.models import Fragment


class SearchForm(ScreenedForm):
    text = forms.CharField(label=_("Text to search for"), max_length=MAX_WORDING)
    system = forms.ChoiceField(label=_("System"))

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.initial["system"] = systems.current().system.name
        fields: dict[str, Any] = self.fields
        fields["system"].choices = [(version.system.name, str(version)) for version in systems.latest()]


def search(request: Request) -> HttpResponse:
    """By POST, so that text which is then refused as personal data is in no address and no log."""
    require_engineer(request.user)
    form = SearchForm(posted(request))
    results = None
    if form.is_valid():
        text = form.cleaned_data["text"]
        try:
            hits = free_search.search(
                request.user, systems.named(form.cleaned_data["system"]), text, form.answered
            )
        except Refused as refusal:
            form.refuse(refusal)
        else:
            fragments = Fragment.objects.select_related("edition__document").in_bulk(
                [h.fragment_id for h in hits]
            )
            results = [(hit, fragments[hit.fragment_id]) for hit in hits]
    return render(request, "annotation/search.html", {"form": form, "results": results}, status=form.status)
