"""Who owns and who reviews each slot."""

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import policy, steps
from annotation.models import Judgment, Query, Slot
from core import audit
from core.accounts import require_admin
from core.errors import Refused
from core.models import User


@transaction.atomic
def assign(actor: User | None, slot: Slot, owner: User | None, reviewer: User | None) -> None:
    """With no reviewer named, any eligible person may take the review."""
    require_admin(actor)
    audit.lock(slot.set.chain)
    slot = Slot.objects.select_related("set", "owner", "reviewer").get(pk=slot.pk)
    if (owner, reviewer) == (slot.owner, slot.reviewer):
        return
    if found := problems(slot, owner, reviewer):
        raise Refused(*(f"{slot}: {problem}" for problem in found))

    before = _people(slot)
    new_owner, new_reviewer = owner != slot.owner, reviewer != slot.reviewer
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


def problems(slot: Slot, owner: User | None, reviewer: User | None) -> list[str]:
    """Why a slot, as it is stored, cannot be given to these people."""
    found = [
        _("%(person)s is not an active annotator who reads this language.") % {"person": person}
        for person, holder in ((owner, slot.owner), (reviewer, slot.reviewer))
        if person and person != holder and not policy.reads(person, slot.language_id)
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
    if past_owners and owner != slot.owner and not policy.annotators(slot.language_id).exclude(pk__in=owners):
        found.append(_("This would leave nobody who may review the query."))
    return found


def _people(slot: Slot) -> dict[str, str | None]:
    return {
        "owner": slot.owner.username if slot.owner else None,
        "reviewer": slot.reviewer.username if slot.reviewer else None,
    }
