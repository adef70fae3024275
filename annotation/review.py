"""The second person's steps. `sign_off` is the only way for a query to become approved."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import disputes, dossier, notices, policy, screening, steps
from annotation.models import Judgment, Query
from annotation.steps import State
from core.canonical import canonical_json
from core.errors import Conflict, Refused
from core.models import User

CONFIRMATIONS = {
    "wording": gettext_lazy("The wording is natural, and it was not improved for the search"),
    "language": gettext_lazy("The query is in the language of its slot"),
    "completeness": gettext_lazy("The list of relevant documents is complete"),
}


@transaction.atomic
def reveal(actor: User, query: Query, revision: int) -> None:
    """End a blind pass: show the first verdicts, and open a thread on each difference."""
    query = _hold_review(actor, query, revision)
    if not query.in_blind_pass:
        raise Conflict(_("The first verdicts are shown already."))
    if dossier.read(query).unreviewed:
        raise Refused(_("Judge the whole pool before you see the first verdicts."))
    judgments = Judgment.objects.filter(candidate__query=query)
    if not judgments.exclude(blind_verdict="").exists():
        judgments.update(blind_verdict=F("verdict"))
    query.revealed = True
    steps.advance(query, query.state)
    steps.record(actor, query, "review.revealed", after={"revealed": True})
    disputes.reconsider(actor, query, query.candidates.all())


@transaction.atomic
def send_back(actor: User, query: Query, revision: int, note: str, answered: Collection[str] = ()) -> None:
    query = _hold_review(actor, query, revision)
    screening.screen(note, answered)
    query.comments.create(author=actor, text=note)
    steps.record(actor, query, "review.sent_back", after={"text": note})
    steps.back_to_owner(actor, query)
    notices.tell_owner(actor, query, notices.RETURNED)


@transaction.atomic
def sign_off(actor: User, query: Query, revision: int, shown: str, confirmed: Collection[str]) -> None:
    """`shown` is the digest of the dossier on the reviewer's screen."""
    query = _hold_review(actor, query, revision)
    file = dossier.read(query)
    if not query.in_blind_pass and file.digest() != shown:
        raise Conflict(_("The verdicts changed after you opened this page. Read them again."))
    blockers = file.sign_off_blockers() + [
        _("Not confirmed: %(statement)s.") % {"statement": statement}
        for key, statement in CONFIRMATIONS.items()
        if key not in confirmed
    ]
    if blockers:
        raise Refused(*blockers)
    assert query.slot.owner_id
    content = canonical_json(file.content())
    query.sign_offs.create(owner_id=query.slot.owner_id, reviewer=actor, content=content, digest=shown)
    steps.advance(query, State.APPROVED)
    after = {"state": query.state, "digest": shown, "confirmed": list(CONFIRMATIONS)}
    steps.record(actor, query, "sign_off.given", {"state": State.IN_REVIEW}, after)


@transaction.atomic
def reopen(actor: User, query: Query, revision: int, reason: str, answered: Collection[str] = ()) -> None:
    """Start a correction. Releases that hold the query stay as they are."""
    query = steps.hold(query)
    policy.require_steering(actor, query)
    steps.expect(query, revision, State.APPROVED)
    screening.screen(reason, answered)
    query.comments.create(author=actor, text=reason)
    steps.record(actor, query, "query.reopened", after={"text": reason})
    steps.back_to_owner(actor, query)
    notices.tell_owner(actor, query, notices.RETURNED)


def _hold_review(actor: User, query: Query, revision: int) -> Query:
    query = steps.hold(query)
    policy.require_reviewer(actor, query)
    steps.expect(query, revision, *steps.REVIEWING)
    steps.claim_review(actor, query)
    return query
