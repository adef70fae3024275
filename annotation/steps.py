"""What every workflow step is made of: hold the set, check what the person saw, write, record."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Judgment, Query
from core import audit
from core.errors import Conflict
from core.models import User
from core.prepared import prepared

State = Query.State
REVIEWING = (State.IN_REVIEW, State.DISPUTED)
LOCKED = (State.JUDGING, *REVIEWING, State.APPROVED)


def hold(query: Query) -> Query:
    """Read a query afresh under its set's lock.

    One lock orders all writes to a set, as its audit chain must anyway. So no edit can overlap a
    sign-off or a freeze: it comes wholly before or wholly after.
    """
    audit.lock(query.set.chain)
    return _afresh(query.pk)[0]


@prepared
def _afresh(pk: int) -> QuerySet[Query]:
    return Query.objects.select_related("set", "slot").filter(pk=pk)


def expect(query: Query, revision: int | None, *states: str) -> None:
    """A revision of None is for steps that lose nothing by being late, such as a comment."""
    if revision is not None and revision != query.revision:
        raise Conflict(
            _("The query changed after you opened this page. Look at it again, then repeat the step.")
        )
    if query.state not in states:
        raise Conflict(
            _("This step is not open while the query's state is “%(state)s”.")
            % {"state": query.get_state_display()}
        )


def record(
    actor: User | None, query: Query, action: str, before: object = None, after: object = None
) -> None:
    audit.record(query.set.chain, actor, action, query.subject, before=before, after=after)


def advance(query: Query, state: str) -> None:
    """Save a query in a state, and make every form that is open on it stale."""
    query.state = state
    query.revision += 1
    query.save()


def review_state(query: Query) -> str:
    return State.DISPUTED if query.candidates.filter(disputed=True).exists() else State.IN_REVIEW


def void_sign_off(actor: User | None, query: Query) -> None:
    """Called before any change of need, verdict or pool. An approved query goes back to review."""
    if query.state == State.APPROVED:
        standing = query.sign_offs.filter(voided_at=None)
        before = standing.values("digest").first()
        standing.update(voided_at=timezone.now())
        advance(query, State.IN_REVIEW)
        record(actor, query, "sign_off.voided", before=before)


def back_to_owner(actor: User | None, query: Query) -> None:
    void_sign_off(actor, query)
    if query.under_review:
        before = {"state": query.state}
        advance(query, State.JUDGING)
        record(actor, query, "query.back_to_judging", before, {"state": query.state})


def unconfirm(query: Query, *roles: str) -> None:
    Judgment.objects.filter(candidate__query=query, role__in=roles).update(confirmed=False)


def claim_review(actor: User, query: Query) -> None:
    """A review that nobody was assigned goes to the first eligible person who acts on it."""
    if query.slot.reviewer_id is None:
        query.slot.reviewer = actor
        query.slot.save(update_fields=["reviewer"])
        record(actor, query, "review.taken", after={"reviewer": actor.username})
