"""Threads on the documents that owner and reviewer see differently. Only their agreement closes one."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import notices, policy, screening, steps
from annotation.models import Candidate, Judgment, Query
from annotation.steps import State
from core.errors import Refused
from core.models import User


def reconsider(actor: User, query: Query, candidates: QuerySet[Candidate]) -> None:
    """Open and close threads after verdicts changed. Part of the step that changed them."""
    if query.in_blind_pass:
        return
    for candidate in candidates.prefetch_related("judgments"):
        agreed = candidate.first == candidate.second and candidate.first not in ("", Judgment.Verdict.UNSURE)
        disputed = not agreed and (candidate.disputed or bool(candidate.second))
        if disputed != candidate.disputed:
            Candidate.objects.filter(pk=candidate.pk).update(disputed=disputed)
            positions = {"code": candidate.code, "first": candidate.first, "second": candidate.second}
            steps.record(None, query, "dispute.opened" if disputed else "dispute.closed", after=positions)
    if query.under_review and query.state != (state := steps.review_state(query)):
        query.state = state  # The revision stays: open pages of both people are still good.
        query.save()
        if state == State.DISPUTED:
            notices.tell_other(actor, query, notices.DISPUTE)


@transaction.atomic
def comment(actor: User, candidate: Candidate, text: str, answered: Collection[str] = ()) -> None:
    query = steps.hold(candidate.query)
    policy.require_role(actor, query)
    steps.expect(query, None, State.JUDGING, *steps.REVIEWING)
    if not policy.sees_verdicts(actor, query):
        raise Refused(_("Finish the blind pass first."))
    screening.screen(text, answered)
    if query.comments.filter(candidate=candidate).values_list("author", "text").last() == (actor.pk, text):
        return  # A repeated request.
    query.comments.create(candidate=candidate, author=actor, text=text)
    steps.record(actor, query, "dispute.commented", after={"code": candidate.code, "text": text})
    notices.tell_other(actor, query, notices.DISPUTE)
