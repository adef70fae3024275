"""Uploading queries and labels, with a preview that stores nothing."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation import importing
from annotation.forms.importing import ImportForm
from annotation.views.access import load_set
from core import limits
from core.accounts import require_admin
from core.admission import takes_files
from core.errors import Refused
from core.submissions import Request, posted

ROWS_SHOWN = 200


@takes_files(limits.UPLOAD)
def upload(request: Request, slug: str = "") -> HttpResponse:
    """This takes no receipt, as other forms do: one cannot tell files apart, and a repeat changes nothing."""
    require_admin(request.user)
    relevance_set = load_set(request.user, slug) if slug else None
    form, plan = ImportForm(relevance_set, posted(request), request.FILES or None), None
    if form.is_valid():
        options = {name: form.cleaned_data[name] for name in ("language", "threshold")}
        try:
            file = importing.read(form.contents(), **options)
            if "confirm" in request.POST:
                done = importing.import_queries(request.user, form.chosen_slug, file)
                told = _("Drafts loaded: %(changed)d. There already: %(unchanged)d.")
                messages.success(request, told % {"changed": done.changed, "unchanged": done.unchanged})
                return redirect(done.set)
            plan = importing.preview(request.user, form.chosen_slug, file)
        except Refused as refusal:
            form.refuse(refusal)
    context = {"set": relevance_set, "form": form, "plan": plan, "shown": plan and plan.changes[:ROWS_SHOWN]}
    return render(request, "annotation/import.html", context, status=400 if form.errors else 200)
