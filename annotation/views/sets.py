"""The list of sets, a set's board and settings, and freezing it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from annotation import assignment, membership, oversight, progress, releases, sets
from annotation.forms.sets import AssignForm, FreezeForm, SetForm
from annotation.models import Query, RelevanceSet
from annotation.views.access import load_set
from core.accounts import require_admin
from core.submissions import Request, posted, submit

SLOTS_A_PAGE = 100


def set_list(request: Request) -> HttpResponse:
    return render(
        request, "annotation/sets.html", {"overviews": progress.overviews(membership.sets_of(request.user))}
    )


def board(request: Request, slug: str) -> HttpResponse:
    relevance_set = load_set(request.user, slug)
    form = AssignForm(relevance_set, posted(request))

    def assign() -> str:
        if "balance" in request.POST:
            assignment.balance(request.user, form.cleaned_data["slots"])
        else:
            assignment.assign_many(request.user, form.cleaned_data["slots"], form.changes)
        messages.success(request, _("The assignment is saved."))
        return request.get_full_path()

    if done := submit(request, form, assign):
        return done
    slots = progress.slots(relevance_set)
    if (wanted := request.GET.get("state")) in progress.STATES:
        slots = slots.filter(state=wanted)
    shown = slots.select_related("language", "owner", "reviewer").prefetch_related(
        Prefetch("queries", Query.objects.live(), "live")
    )
    context = {
        "set": relevance_set,
        "overview": progress.overviews(RelevanceSet.objects.filter(slug=slug))[0],
        "short_of_readers": oversight.short_of_readers(relevance_set),
        "states": progress.STATES.items(),
        "page": Paginator(shown, SLOTS_A_PAGE).get_page(request.GET.get("page")),
        "form": form,
        "ticked": request.POST.getlist("slots"),
    }
    return render(request, "annotation/board.html", context, status=form.status)


def edit_set(request: Request, slug: str = "") -> HttpResponse:
    require_admin(request.user)
    stored = RelevanceSet.objects.filter(slug=slug)
    form = SetForm(posted(request), instance=get_object_or_404(stored) if slug else None)
    shown = request.POST.get("shown", "")

    def save() -> str:
        return sets.save_set(
            request.user, form.instance, form.quotas, shown, form.cleaned_data.get("members")
        ).get_absolute_url()

    if done := submit(request, form, save):
        return done
    current = stored.first()
    if current and (not shown or form.status == 409):
        shown = sets.fingerprint(current)
    context = {"form": form, "set": current, "shown": shown}
    return render(request, "annotation/set_form.html", context, status=form.status)


def template(request: Request, slug: str) -> HttpResponse:
    content = sets.template(load_set(request.user, slug))
    headers = {"Content-Disposition": content_disposition_header(True, "relevance-set-v1.template.json")}
    return HttpResponse(content, content_type="application/json; charset=utf-8", headers=headers)


def release_list(request: Request, slug: str) -> HttpResponse:
    """Past releases and, for admins, the checklist for the next."""
    relevance_set = load_set(request.user, slug)
    form = FreezeForm(posted(request))

    def freeze() -> str:
        return releases.freeze(request.user, relevance_set, form.cleaned_data["number"]).get_absolute_url()

    if done := submit(request, form, freeze):
        return done
    context = {
        "set": relevance_set,
        "form": form,
        "number": releases.next_number(relevance_set),
        "blockers": releases.blockers(relevance_set, thorough=form.is_bound)
        if request.user.is_admin
        else None,
        "releases": relevance_set.releases.select_related(
            "frozen_by", "version__system", "baseline_job"
        ).reverse(),
    }
    return render(request, "annotation/releases.html", context, status=form.status)
