"""The reader's page and the parts that its script fetches. Typed text comes by POST, so no log holds it."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from core.errors import Refused
from search import reader
from search.models import Edition, Fragment

WINDOWS = {"around": reader.around, "onward": reader.onward, "before": reader.before}


class Wanted(forms.Form):
    terms = forms.CharField(required=False, max_length=10_000)
    find = forms.CharField(required=False, max_length=1000)
    article = forms.CharField(required=False, max_length=100)
    position = forms.IntegerField(required=False, min_value=0, max_value=10**9)


@gzip_page
def fragment(request: HttpRequest, pk: int) -> HttpResponse:
    """A lasting link to one article of one edition."""
    cited = get_object_or_404(Fragment.objects.select_related("edition__document"), pk=pk)
    context = reader.opened(cited.edition, cited.position, reader.Highlighter(cited.edition.language))
    return render(request, "search/document.html", context)


@gzip_page
@require_POST
def edition_part(request: HttpRequest, pk: int, part: str) -> HttpResponse:
    edition = get_object_or_404(Edition, pk=pk)
    form = Wanted(request.POST)
    if not form.is_valid():
        raise Refused(form.errors.as_text())
    wanted = form.cleaned_data
    highlighter = reader.Highlighter(edition.language, wanted["terms"], wanted["find"])
    position = wanted["position"]
    if part in WINDOWS:
        return render(
            request, "search/_passages.html", {"passages": WINDOWS[part](edition, position or 0, highlighter)}
        )
    if part == "matches":
        return JsonResponse({"matches": reader.matches(edition, highlighter)})
    if part == "outline":
        entries = edition.fragments.exclude(heading="", section="").values("position", "section", "heading")
        return render(request, "search/_outline.html", {"entries": entries})
    if part == "reader":
        position = reader.same_place(edition, wanted["article"]) if position is None else position
        return render(request, "search/_reader.html", reader.opened(edition, position, highlighter))
    raise Http404
