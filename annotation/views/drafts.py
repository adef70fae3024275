"""An open slot, and the draft in it."""

from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import drafting, entry_checks, membership, policy, twins
from annotation.forms.queries import DraftForm
from annotation.models import Query, Slot
from annotation.views.access import load_query, require_insider
from core.submissions import Request, posted, submit


def slot(request: Request, pk: int) -> HttpResponse:
    place = _load_slot(request, pk)
    live = Query.objects.live().filter(slot=place).first()
    if live and request.method != "POST":
        return redirect(live)
    return _edit(request, place, None)


def draft(request: Request, pk: int) -> HttpResponse:
    query = load_query(request.user, pk)
    if query.state != Query.State.DRAFT and request.method != "POST":
        return redirect(query)
    return _edit(request, query.slot, query)


@require_POST
def check(request: Request, pk: int) -> HttpResponse:
    """The entry checks on what has been typed so far. Nothing is stored."""
    place = _load_slot(request, pk)
    wording, need = request.POST.get("wording", ""), request.POST.get("need", "")
    findings = entry_checks.Findings()
    if wording.strip():
        findings = entry_checks.check(place, wording, need, twins.measure(place, wording, need))
    context = {
        "problems": dict.fromkeys(findings.wording + findings.need),
        "doubts": findings.doubts,
        "answered": request.POST.getlist("answered"),
    }
    return render(request, "annotation/_findings.html", context)


def _load_slot(request: Request, pk: int) -> Slot:
    require_insider(request.user)
    admitted = Slot.objects.filter(membership.admits(request.user.pk, "set"))
    return get_object_or_404(admitted.select_related("set", "language", "owner", "reviewer"), pk=pk)


def _edit(request: Request, place: Slot, query: Query | None) -> HttpResponse:
    initial = {}
    if query:
        initial = {
            "revision": query.revision,
            "wording": query.wording,
            "public_only": query.public_only,
            **asdict(drafting.Need.of(query)),
        }
        initial["answered"] = query.answered_warnings
    form = DraftForm(posted(request), initial=initial)

    def save() -> str:
        values, lock = form.cleaned_data, "lock" in request.POST
        saved = drafting.save_draft(
            request.user,
            query or place,
            values["wording"],
            form.stated_need,
            revision=values["revision"] or 0,
            public_only=values["public_only"],
            answered=form.answered,
            lock=lock,
        )
        if not lock:
            messages.success(request, _("The draft is saved."))
        return reverse("workbench" if lock else "draft", args=[saved.pk])

    if done := submit(request, form, save):
        return done
    context = {
        "slot": place,
        "query": query,
        "form": form,
        # After a conflict the page shows what is stored now, beside what was typed.
        "stored": Query.objects.live().filter(slot=place).first() if form.status == 409 else None,
        "writable": policy.may_write(request.user, place),
        "steers": query and query.state == Query.State.DRAFT and policy.may_steer(request.user, query),
        "withdrawn": place.queries.filter(state=Query.State.WITHDRAWN).order_by("pk"),
    }
    return render(request, "annotation/draft.html", context, status=form.status)
