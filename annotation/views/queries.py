"""A locked query's page: its protocol, verdicts, disputes and sign-off, and the steps posted from it."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotation import dossier, entry_checks, policy, pooling, review, shelf
from annotation.drafting import Need
from annotation.forms.steps import STEPS, ChangeNeed, Step
from annotation.models import Candidate, Comment, Judgment, Query, Search
from annotation.views.access import load_query, role_in
from core.submissions import Request, submit
from search.models import Edition

Role = Judgment.Role


@dataclass(frozen=True)
class Row:
    candidate: Candidate
    edition: Edition | None
    first: Judgment | None
    second: Judgment | None
    mine: Judgment | None
    thread: list[Comment]


def query_page(request: Request, pk: int) -> HttpResponse:
    query = load_query(request.user, pk)
    if query.state == Query.State.DRAFT:
        return redirect("draft", pk)
    return _show(request, query)


def step(request: Request, pk: int, name: str) -> HttpResponse:
    query = load_query(request.user, pk)
    if name not in STEPS:
        raise Http404
    if request.method != "POST":  # After a login that interrupted the step.
        return redirect(query)
    form = STEPS[name](
        request.user, query, request.POST, initial=asdict(Need.of(query)), auto_id="refused_%s"
    )

    def run() -> str:
        form.run(**form.cleaned_data)
        if form.done:
            messages.success(request, form.done)
        return form.next_url()

    return submit(request, form, run) or _show(request, load_query(request.user, pk), form)


def _show(request: Request, query: Query, refused: Step | None = None) -> HttpResponse:
    file = dossier.read(query)
    role = role_in(request.user, query)
    earlier = Query.objects.filter(Q(slot=query.slot) | Q(set=query.set, wording_key=query.wording_key))
    context = {
        "query": query,
        "role": role,
        "refused": refused,
        "steers": query.state != Query.State.WITHDRAWN and policy.may_steer(request.user, query),
        "judging": role == Role.OWNER and query.state == Query.State.JUDGING,
        "reviewing": role == Role.REVIEWER and query.under_review,
        "withdrawn": earlier.filter(state=Query.State.WITHDRAWN, pk__lt=query.pk).order_by("pk"),
        "failed": [r for r in file.retrievals if r.outstanding and r.job.failed],
        "searching": any(r.outstanding and r.job.pending for r in file.retrievals),
    }
    if query.locked_at and policy.sees_verdicts(request.user, query):
        context |= _verdicts(file, role) | _protocol(file, role)
        if role == Role.OWNER:
            context["late_doubts"] = entry_checks.late_doubts(query) if context["judging"] else []
            context["need_form"] = ChangeNeed(request.user, query, initial=asdict(Need.of(query)))
    else:
        context["blind_left"] = len(file.unreviewed) if query.blind else 0
    return render(request, "annotation/query.html", context, status=refused.status if refused else 200)


def _verdicts(file: dossier.Dossier, role: str) -> dict[str, Any]:
    query = file.query
    editions = shelf.editions(query.language, (candidate.code for candidate in file.candidates))
    threads = defaultdict(list)
    for comment in query.comments.select_related("author"):
        threads[comment.candidate_id].append(comment)
    rows = [
        Row(
            candidate,
            editions.get(candidate.code),
            candidate.judgment(Role.OWNER),
            None if query.in_blind_pass or not candidate.second else candidate.judgment(Role.REVIEWER),
            candidate.judgment(role),
            threads[candidate.pk],
        )
        for candidate in file.candidates
    ]
    order = [Judgment.Verdict.RELEVANT, Judgment.Verdict.UNSURE, "", Judgment.Verdict.NOT_RELEVANT]
    rows.sort(key=lambda row: order.index(row.first.verdict if row.first else ""))
    return {
        "file": file,
        "rows": rows,
        "disputes": [row for row in rows if row.candidate.disputed],
        "notes": threads[None],
        "confirmations": review.CONFIRMATIONS.items(),
        "sign_off": query.sign_offs.filter(voided_at=None).select_related("owner", "reviewer").first(),
    }


def _protocol(file: dossier.Dossier, role: str) -> dict[str, Any]:
    """The checklist, with the first step that is not done marked, to take the keyboard's focus."""
    missing = file.missing_variants
    proposing = role == Role.OWNER and Search.Purpose.KEY_TERMS in missing
    return {
        "protocol": [
            {
                "purpose": purpose,
                "searches": [search for search in file.searches if search.purpose == purpose],
                "repeatable": purpose in pooling.VARIANTS,
                "due": missing[:1] == [purpose] and not file.undecided,
                "proposed": shelf.key_terms(file)
                if proposing and purpose == Search.Purpose.KEY_TERMS
                else "",
            }
            for purpose in Search.Purpose
        ]
    }
