"""Who owns and who reviews each slot."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import membership, notices, policy, steps
from annotation.models import Judgment, Ownership, Query, Slot
from core import audit
from core.accounts import require_admin
from core.errors import Refused
from core.models import User

type People = tuple[User | None, User | None]  # owner and reviewer


def assign(actor: User | None, slot: Slot, owner: User | None, reviewer: User | None) -> None:
    """With no reviewer named, any eligible person may take the review."""
    assign_many(actor, [slot], {"owner": owner, "reviewer": reviewer})


def assign_many(actor: User | None, slots: Sequence[Slot], changes: Mapping[str, User | None]) -> None:
    """Set the `owner`, the `reviewer` or both on all these slots of one set, or on none."""
    _assign_each(
        actor, slots, lambda slot: (changes.get("owner", slot.owner), changes.get("reviewer", slot.reviewer))
    )


def balance(actor: User | None, slots: Sequence[Slot]) -> None:
    """Fill each slot's empty places with the members who read its language and have least to do, in any set.

    Nobody is replaced. Slots in languages with few readers go first, so that the others can even things out.
    """
    examples = {slot.language_id: slot for slot in slots}
    readers = {language: list(policy.annotators(slot)) for language, slot in examples.items()}
    unfinished = Slot.objects.filter(retired=False).exclude(queries__state=Query.State.APPROVED)
    writing, reviewing = (Counter(unfinished.values_list(role, flat=True)) for role in ("owner", "reviewer"))

    def least_busy(slot: Slot, load: Counter[int], barred: set[int | None]) -> User | None:
        able = [person for person in readers[slot.language_id] if person.pk not in barred]
        chosen = min(able, key=lambda p: (load[p.pk], writing[p.pk] + reviewing[p.pk]), default=None)
        if chosen:
            load[chosen.pk] += 1
        return chosen

    def choose(slot: Slot) -> People:
        if not readers[slot.language_id]:
            raise Refused(f"{slot}: " + _("No annotator in this set reads this language."))
        owner = slot.owner or least_busy(slot, writing, {slot.reviewer_id})
        owners = Ownership.objects.filter(query__in=Query.objects.live().filter(slot=slot))
        barred = {owner.pk if owner else None, *owners.values_list("user", flat=True)}
        return owner, slot.reviewer or least_busy(slot, reviewing, barred)

    _assign_each(actor, sorted(slots, key=lambda slot: len(readers[slot.language_id])), choose)


def _problems(slot: Slot, owner: User | None, reviewer: User | None) -> list[str]:
    """Why a slot, as it is stored, cannot be given to these people."""
    found = [
        _("%(person)s is not an active annotator who reads this language.") % {"person": person}
        for person, holder in ((owner, slot.owner), (reviewer, slot.reviewer))
        if person and person != holder and not policy.readers(slot.language_id).contains(person)
    ]
    query = Query.objects.live().filter(slot=slot).first()
    past_owners = set(query.ownerships.values_list("user", flat=True)) if query else set()
    owners = past_owners | ({owner.pk} if owner else set())
    if query and query.state == Query.State.APPROVED:
        found.append(_("The query is approved. Reopen it before changing who works on it."))
    if past_owners and not owner:
        found.append(_("A query that has been started needs an owner."))
    if reviewer and reviewer.pk in owners:
        found.append(_("The reviewer must be someone who has never owned the query."))
    coming = reviewer and reviewer != slot.reviewer  # Assigning someone makes them a member.
    if past_owners and owner != slot.owner and not (coming or policy.annotators(slot).exclude(pk__in=owners)):
        found.append(_("This would leave nobody who may review the query."))
    return found


@transaction.atomic
def _assign_each(actor: User | None, slots: Sequence[Slot], choose: Callable[[Slot], People]) -> None:
    require_admin(actor)
    audit.lock(slots[0].set.chain)
    stored = Slot.objects.select_related("set", "owner", "reviewer").in_bulk([slot.pk for slot in slots])
    refusals, gained = [], defaultdict(list)
    for slot in (stored[slot.pk] for slot in slots):
        before = (slot.owner, slot.reviewer)
        try:
            _assign(actor, slot, *choose(slot))
        except Refused as refusal:
            refusals += refusal.problems
        for was, person in zip(before, (slot.owner, slot.reviewer), strict=True):
            if person != was:
                gained[person].append(slot)
    if refusals:
        raise Refused(*refusals)
    for person, theirs in gained.items():
        notices.tell(actor, [person], notices.ASSIGNED, theirs)


def _assign(actor: User | None, slot: Slot, owner: User | None, reviewer: User | None) -> None:
    if (owner, reviewer) == (slot.owner, slot.reviewer):
        return
    if found := _problems(slot, owner, reviewer):
        raise Refused(*(f"{slot}: {problem}" for problem in found))

    before = _people(slot)
    new_owner, new_reviewer = owner != slot.owner, reviewer != slot.reviewer
    newcomers = {owner, reviewer} - {slot.owner, slot.reviewer}
    membership.add(actor, slot.set, filter(None, newcomers))
    slot.owner, slot.reviewer = owner, reviewer
    slot.save()
    query = Query.objects.live().filter(slot=slot).first()
    subject = query.subject if query else f"slot:{slot.code}"
    audit.record(slot.set.chain, actor, "slot.assigned", subject, before=before, after=_people(slot))
    if not query:
        return
    if new_reviewer:
        # Open threads stay open: a change of reviewer must not be a way to settle a dispute.
        steps.unconfirm(query, Judgment.Role.REVIEWER)
        query.revealed = False
    if new_owner and owner:
        steps.unconfirm(query, Judgment.Role.OWNER)
        query.ownerships.get_or_create(user=owner)
        steps.back_to_owner(actor, query)
    if new_owner or query.submitted:
        steps.advance(query, query.state)


def _people(slot: Slot) -> dict[str, str | None]:
    return {
        "owner": slot.owner.username if slot.owner else None,
        "reviewer": slot.reviewer.username if slot.reviewer else None,
    }
