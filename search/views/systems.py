"""The list of search systems, and the page that makes or changes one. For engineers and admins."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.accounts import require_engineer
from core.errors import Conflict, Refused
from core.forms import Form
from core.submissions import Request, posted, submit
from search import kinds, results, retrieval, systems
from search.models import System, SystemVersion
from search.ranking import Question


class NameForm(Form):
    name = forms.SlugField(label=_("Name"), max_length=50)
    number = forms.IntegerField(widget=forms.HiddenInput, required=False)  # of the version that was shown


def system_list(request: Request) -> HttpResponse:
    require_engineer(request.user)
    context = {"versions": systems.latest(), "kinds": SystemVersion.Kind.choices}
    return render(request, "search/systems.html", context)


def new_system(request: Request, kind: str) -> HttpResponse:
    require_engineer(request.user)
    if kind not in SystemVersion.Kind.values:
        raise Http404
    return _edit(request, kind, None)


def edit_system(request: Request, name: str) -> HttpResponse:
    require_engineer(request.user)
    version = next((version for version in systems.latest() if version.system.name == name), None)
    if not version:
        raise Http404
    return _edit(request, version.kind, version)


@require_POST
def switch_system(request: Request, name: str) -> HttpResponse:
    system = get_object_or_404(System, name=name)
    if "current" in request.POST:
        systems.make_current(request.user, system)
    else:
        systems.set_active(request.user, system, "activate" in request.POST)
    return redirect("systems")


def _edit(request: Request, kind: str, version: SystemVersion | None) -> HttpResponse:
    """Under another name, an edited system is saved as a copy."""
    shown = {"name": version.system.name, "number": version.number} if version else {}
    naming = NameForm(posted(request), initial=shown)
    form = kinds.get(kind).Settings(posted(request), initial=version.config if version else None)
    context: dict[str, Any] = {
        "naming": naming,
        "form": form,
        "version": version,
        "kind": SystemVersion.Kind(kind),
    }

    def save() -> str:
        if not naming.is_valid():
            return ""
        name = naming.cleaned_data["name"]
        if name != shown.get("name") and System.objects.filter(name=name).exists():
            raise Conflict(_("A system with this name exists already."))
        if name == shown.get("name") and naming.cleaned_data["number"] != shown["number"]:
            raise Conflict(
                _("Someone saved a new version after you opened this page. Saving again replaces it.")
            )
        systems.save(request.user, name, kind, form.cleaned_data)
        return reverse("systems")

    if "test" not in request.POST:
        if done := submit(request, form, save):
            return done
    elif form.is_valid():
        trial, question = SystemVersion(kind=kind, config=form.config), Question(retrieval.PROBE)
        try:
            context["trial"] = {
                "text": question.text,
                **results.describe(retrieval.rank(trial, question), question),
            }
        except Refused as refusal:
            form.refuse(refusal)
    return render(request, "search/system.html", context, status=form.status)
