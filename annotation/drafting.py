"""A query's wording and need: writing, locking, changing and withdrawing them."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, fields

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import entry_checks, meanings, policy, pooling, screening, steps, twins
from annotation.guide_format import wording_key
from annotation.models import Judgment, Query, Slot
from annotation.steps import State
from core import audit
from core.errors import Conflict, Forbidden, Refused
from core.models import User


@dataclass(frozen=True)
class Need:
    need: str = ""
    origin: str = ""
    kind: str = ""
    law: str = ""

    @classmethod
    def of(cls, query: Query) -> Need:
        return cls(**{field.name: getattr(query, field.name) for field in fields(cls)})


def save_draft(
    actor: User,
    place: Slot | Query,
    wording: str,
    need: Need,
    *,
    revision: int | None = None,
    public_only: bool = False,
    answered: Collection[str] = (),
    lock: bool = False,
) -> Query:
    """Start a query in an open slot, or change a draft. Locking fixes the wording and fills the pool."""
    slot = place if isinstance(place, Slot) else place.slot
    likeness = twins.measure(slot, wording, need.need)
    with transaction.atomic():
        query = _start(place) if isinstance(place, Slot) else steps.hold(place)
        if not policy.may_write(actor, query.slot):
            raise Forbidden(_("Only the slot's owner, who reads its language, may write its query."))
        steps.expect(query, revision if query.pk else None, State.DRAFT)
        _check_need(need, public_only, complete=lock)
        findings = entry_checks.check(query.slot, wording, need.need, likeness)
        findings.enforce(answered)

        before = _describe(query) if query.pk else None
        query.wording, query.wording_key, query.public_only = wording, wording_key(wording), public_only
        _write(query, need, likeness.articles, findings)
        steps.advance(query, State.DRAFT)
        Slot.objects.filter(pk=query.slot_id).update(owner=actor)
        query.slot.owner = actor
        query.ownerships.get_or_create(user=actor)
        steps.record(actor, query, "draft.saved", before, _describe(query))
        if lock:
            query.locked_at, query.blind = timezone.now(), query.set.blind
            steps.advance(query, State.JUDGING)
            steps.record(actor, query, "query.locked", {"state": State.DRAFT}, {"state": query.state})
            pooling.start(actor, query)
        meanings.request(actor, query)
    return query


def change_need(actor: User, query: Query, revision: int, need: Need, answered: Collection[str] = ()) -> None:
    """Every verdict was given on the old need, so each goes back to its author for confirmation."""
    likeness = twins.measure(query.slot, query.wording, need.need)
    with transaction.atomic():
        query = steps.hold(query)
        policy.require_owner(actor, query)
        steps.expect(query, revision, *steps.LOCKED)
        if need == Need.of(query):
            return
        _check_need(need, query.public_only, complete=True)
        findings = entry_checks.check(query.slot, query.wording, need.need, likeness)
        findings.enforce([*query.answered_warnings, *answered])

        before = _describe(query)
        steps.back_to_owner(actor, query)
        steps.unconfirm(query, *Judgment.Role)
        _write(query, need, likeness.articles, findings)
        steps.advance(query, State.JUDGING)
        steps.record(actor, query, "need.changed", before, _describe(query))


@transaction.atomic
def withdraw(actor: User, query: Query, revision: int, reason: str, answered: Collection[str] = ()) -> None:
    """The record stays, and its slot opens again."""
    query = steps.hold(query)
    policy.require_steering(actor, query)
    steps.expect(query, revision, State.DRAFT, *steps.LOCKED)
    screening.screen(reason, answered)
    before = {"state": query.state}
    steps.void_sign_off(actor, query)
    query.withdrawal_reason = reason
    steps.advance(query, State.WITHDRAWN)
    steps.record(actor, query, "query.withdrawn", before, {"state": query.state, "text": reason})


def _start(slot: Slot) -> Query:
    audit.lock(slot.set.chain)
    slot = Slot.objects.select_related("set").get(pk=slot.pk)
    if Query.objects.live().filter(slot=slot).exists():
        raise Conflict(_("This slot was filled after you opened this page."))
    return Query(set=slot.set, slot=slot, revision=0)


def _check_need(need: Need, public_only: bool, *, complete: bool) -> None:
    """A draft may leave a choice empty, but holds nothing else there: no screening reads these fields."""
    empty = [] if complete else [""]
    required = [
        (need.need.strip() or not complete, _("Describe the information need.")),
        (need.origin in [*empty, *Query.Origin.values], _("Say where the query comes from.")),
        (need.kind in [*empty, *Query.Kind.values], _("Choose the kind of query.")),
        (need.law in [*empty, *Query.Law.values], _("Say whether the query asks for law in force.")),
        (public_only or not complete, _("Confirm that the query uses no closed material.")),
    ]
    if missing := [problem for given, problem in required if not given]:
        raise Refused(*missing)


def _write(query: Query, need: Need, articles: twins.Articles, findings: entry_checks.Findings) -> None:
    for name, value in asdict(need).items():
        setattr(query, name, value)
    query.closest_articles = articles
    query.answered_warnings = [doubt.key for doubt in findings.doubts]


def _describe(query: Query) -> dict[str, object]:
    answers = {"public_only": query.public_only, "answered_warnings": query.answered_warnings}
    return {"slot": query.slot.code, "wording": query.wording, **asdict(Need.of(query)), **answers}
