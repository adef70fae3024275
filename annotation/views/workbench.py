"""The judging screen, and the three calls that its script makes: the pool, a candidate, a verdict."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST

from annotation import dossier, judging, membership, policy, shelf
from annotation.models import Candidate, Judgment, Query
from annotation.views.access import load_query, require_insider, role_in
from core.errors import Refused
from core.models import User
from core.prepared import prepared
from core.submissions import Request
from search import reader

Role = Judgment.Role
MODULES = ("http", "keys", "reader", "outbox", "cards", "pool-view")  # preloaded, to spare round trips
WORDS = {
    **dict(Judgment.Verdict.choices + Judgment.Reason.choices + Role.choices),
    "": gettext_lazy("No verdict"),
    "you": gettext_lazy("You"),
    "evidence": gettext_lazy("Go to the cited article"),
    "unconfirmed": gettext_lazy("Not confirmed"),
    "unsaved": gettext_lazy("Not saved yet"),
    "disputed": gettext_lazy("Dispute"),
}


class VerdictForm(forms.Form):
    user = forms.IntegerField()
    revision = forms.IntegerField()
    seen = forms.IntegerField()
    verdict = forms.CharField(required=False)
    reason = forms.CharField(required=False)
    evidence = forms.IntegerField(required=False)


@gzip_page
@ensure_csrf_cookie
def workbench(request: Request, pk: int) -> HttpResponse:
    query = load_query(request.user, pk)
    if not query.locked_at:
        return redirect(query)
    state = _pool(request.user, query)
    asked = [item for item in state["items"] if str(item["id"]) == request.GET.get("candidate")]
    required = [item for item in state["items"] if item["required"]]
    waiting = [item for item in required if not item["mine"]["confirmed"]]
    unsure = [item for item in required if item["mine"]["verdict"] == Judgment.Verdict.UNSURE]
    context = {
        "query": query,
        "state": state,
        "reasons": zip(Judgment.Reason, "QWER", strict=True),
        "words": WORDS,
        "modules": MODULES,
    }
    if first := asked or waiting or unsure or state["items"]:
        context |= _card(query, query.candidates.get(pk=first[0]["id"]))
    return render(request, "annotation/workbench.html", context)


@gzip_page
def pool(request: Request, pk: int) -> HttpResponse:
    return JsonResponse(
        _pool(request.user, load_query(request.user, pk)), json_dumps_params={"ensure_ascii": False}
    )


@gzip_page
def card(request: Request, pk: int) -> HttpResponse:
    candidate = _load_candidate(request.user, pk)
    return render(request, "annotation/_card.html", _card(candidate.query, candidate))


@require_POST
def verdict(request: Request, pk: int) -> HttpResponse:
    form = VerdictForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"problems": [form.errors.as_text()]}, status=400)
    given = form.cleaned_data
    if given["user"] != request.user.pk:  # It was queued in a tab that someone else had logged in to.
        return JsonResponse({"problems": [_("Another person is logged in now.")]}, status=401)
    try:  # An error page would pass for a lost connection, and hold up every verdict behind this one.
        candidate = _load_candidate(request.user, pk)
    except Http404:
        return JsonResponse({"problems": [_("There is no such candidate.")]}, status=404)
    except Refused as refusal:
        return JsonResponse({"problems": refusal.problems}, status=refusal.status)
    opinion = judging.Opinion(given["verdict"], given["reason"], given["evidence"])
    try:
        judgment = judging.judge(
            request.user, candidate, opinion, revision=given["revision"], seen=given["seen"]
        )
    except Refused as refusal:
        query = load_query(request.user, candidate.query_id)
        held = _opinion(candidate.judgment(role_in(request.user, query)))
        reply = {"problems": refusal.problems, "mine": held, "revision": query.revision}
        return JsonResponse(reply, status=refusal.status)
    return JsonResponse({"mine": _opinion(judgment)})


def _load_candidate(user: User, pk: int) -> Candidate:
    require_insider(user)
    if not (found := _candidate(pk, user.pk)):
        raise Http404
    return found[0]


@prepared
def _candidate(pk: int, user_id: int) -> QuerySet[Candidate]:
    admitted = Candidate.objects.filter(membership.admits(user_id, "query__set"), pk=pk)
    return admitted.select_related("query__set", "query__slot", "fragment").order_by()


def _card(query: Query, candidate: Candidate) -> dict[str, Any]:
    edition = shelf.editions(query.language, [candidate.code]).get(candidate.code)
    if not edition:
        return {"candidate": candidate}
    position = shelf.opening(query, candidate, edition).position
    context = reader.opened(edition, position, reader.Highlighter(edition.language, query.wording))
    return {
        **context,
        "candidate": candidate,
        "query": query,
        "contradicts": shelf.contradicts(query, edition),
    }


def _pool(user: User, query: Query) -> dict[str, Any]:
    """Nothing here tells a candidate's rank or source, nor a first verdict in a blind pass."""
    file = dossier.read(query)
    role = role_in(user, query)
    editable = bool(role) and (query.under_review or (role, query.state) == (Role.OWNER, Query.State.JUDGING))
    sees = policy.sees_verdicts(user, query)
    editions = shelf.editions(query.language, (candidate.code for candidate in file.candidates))

    def item(candidate: Candidate) -> dict[str, Any]:
        other = candidate.judgment(Role.REVIEWER if role == Role.OWNER else Role.OWNER)
        hidden = not sees or (role == Role.OWNER and (query.in_blind_pass or not candidate.second))
        edition = editions.get(candidate.code)
        return {
            "id": candidate.pk,
            "code": candidate.code,
            "title": shelf.label(edition) if edition else "",
            "required": editable and (role == Role.OWNER or dossier.needs_second_verdict(query, candidate)),
            "disputed": sees and candidate.disputed,
            "mine": _opinion(candidate.judgment(role)),
            "theirs": None if hidden or not other else _opinion(other),
        }

    outstanding = [retrieval.job for retrieval in file.retrievals if retrieval.outstanding]
    return {
        "query": query.pk,
        "revision": query.revision,
        "role": role,
        "editable": editable,
        "searching": any(job.pending for job in outstanding),
        "failed": any(job.failed for job in outstanding),
        "items": [item(candidate) for candidate in file.candidates],
    }


def _opinion(judgment: Judgment | None) -> dict[str, Any]:
    """A reviewer who takes over gets none of the last one's verdicts: each gives their own."""
    if not judgment or (judgment.role == Role.REVIEWER and not judgment.confirmed):
        seen = judgment.revision if judgment else 0
        return {"verdict": "", "reason": "", "evidence": None, "confirmed": False, "revision": seen}
    cited = judgment.evidence
    return {
        "verdict": judgment.verdict,
        "reason": judgment.reason,
        "evidence": cited
        and {
            "id": cited.pk,
            "edition": cited.edition_id,
            "position": cited.position,
            "article": cited.article,
        },
        "confirmed": judgment.confirmed and bool(judgment.verdict),
        "revision": judgment.revision,
    }
