"""Verdicts, the owner's and the reviewer's alike, and submitting a query for review."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import disputes, dossier, entry_checks, notices, policy, screening, steps
from annotation.models import Candidate, Judgment, Query
from annotation.steps import State
from core.errors import Conflict, Refused
from core.models import User
from core.prepared import prepared
from search import aliases
from search.models import Fragment

Role, Verdict = Judgment.Role, Judgment.Verdict


@dataclass(frozen=True)
class Opinion:
    """A verdict with its grounds. An empty verdict takes the last one back."""

    verdict: str
    reason: str = ""
    evidence_id: int | None = None

    @classmethod
    def of(cls, judgment: Judgment) -> Opinion:
        return cls(judgment.verdict, judgment.reason, judgment.evidence_id)


@transaction.atomic
def judge(actor: User, candidate: Candidate, opinion: Opinion, *, revision: int, seen: int) -> Judgment:
    """`revision` is the query's and `seen` the judgment's (0 before the first), as the person saw them."""
    query = steps.hold(candidate.query)
    role = policy.require_role(actor, query)
    [judgment] = _held(candidate.pk, role) or [Judgment(candidate=candidate, role=role)]
    if judgment.pk and judgment.confirmed and Opinion.of(judgment) == opinion:
        return judgment  # A repeated request.
    steps.expect(
        query, revision, *(steps.LOCKED if role == Role.OWNER else (*steps.REVIEWING, State.APPROVED))
    )
    if judgment.revision != seen:
        raise Conflict(_("This verdict was changed in another tab or window."))
    _check(query, candidate, role, opinion)

    if role == Role.REVIEWER:
        steps.claim_review(actor, query)
    steps.void_sign_off(actor, query)
    before = vars(Opinion.of(judgment)) if judgment.pk else None
    judgment.verdict, judgment.reason, judgment.evidence_id = (
        opinion.verdict,
        opinion.reason,
        opinion.evidence_id,
    )
    judgment.author, judgment.confirmed, judgment.revision = actor, True, judgment.revision + 1
    judgment.save()
    steps.record(
        actor, query, "verdict.given", before, {"code": candidate.code, "role": role, **vars(opinion)}
    )
    if query.submitted:
        disputes.reconsider(actor, query, query.candidates.filter(pk=candidate.pk))
    return judgment


@transaction.atomic
def confirm_verdicts(actor: User, query: Query, revision: int, shown: str) -> None:
    """The owner takes on all inherited or outdated verdicts, as listed under the digest `shown`."""
    query = steps.hold(query)
    policy.require_owner(actor, query)
    steps.expect(query, revision, State.JUDGING)
    file = dossier.read(query)
    if file.digest() != shown:
        raise Conflict(_("The verdicts changed after you opened this page. Read them again."))
    if waiting := file.unconfirmed:
        Judgment.objects.filter(pk__in=[j.pk for j in waiting]).update(confirmed=True, author=actor)
        steps.record(actor, query, "verdict.confirmed", after={j.candidate.code: j.verdict for j in waiting})
        disputes.reconsider(actor, query, query.candidates.all())


@transaction.atomic
def submit(actor: User, query: Query, revision: int, answered: Collection[str] = ()) -> None:
    query = steps.hold(query)
    policy.require_owner(actor, query)
    steps.expect(query, revision, State.JUDGING)
    if blockers := dossier.read(query).submit_blockers():
        raise Refused(*blockers)
    doubts = entry_checks.late_doubts(query)
    screening.require_answers(doubts, answered)
    query.answered_warnings += [doubt.key for doubt in doubts]
    query.submitted = True
    steps.advance(query, steps.review_state(query))
    after = {"state": query.state} | ({"answered_warnings": query.answered_warnings} if doubts else {})
    steps.record(actor, query, "query.submitted", {"state": State.JUDGING}, after)
    notices.tell_reviewer(actor, query, notices.REVIEW)


@prepared
def _held(candidate_id: int, role: str) -> QuerySet[Judgment]:
    """Not `Candidate.judgment`, which may give what was prefetched before the lock."""
    return Judgment.objects.filter(candidate=candidate_id, role=role)


def _check(query: Query, candidate: Candidate, role: str, opinion: Opinion) -> None:
    if opinion.verdict not in ("", *Verdict.values) or opinion.reason not in ("", *Judgment.Reason.values):
        raise Refused(_("There is no such verdict or reason."))
    if opinion.reason and opinion.verdict != Verdict.NOT_RELEVANT:
        raise Refused(_("Only “not relevant” takes a reason."))
    if role == Role.OWNER and query.state != State.JUDGING and opinion.verdict in ("", Verdict.UNSURE):
        raise Refused(_("Once a query is submitted, its owner's verdict is relevant or not relevant."))
    if opinion.evidence_id is not None:
        document = aliases.resolve([candidate.code])[candidate.code]
        cited = Fragment.objects.filter(pk=opinion.evidence_id, edition__document__code=document)
        if opinion.verdict != Verdict.RELEVANT or not cited.exists():
            raise Refused(_("Only “relevant” cites an article, and only one of the same document."))
