"""Loading queries from files. They arrive as drafts, and their labels as hidden proposals."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction

from annotation import import_plan, sets, steps
from annotation.exchange import reading
from annotation.exchange.gathering import Options
from annotation.guide_format import GuideFile
from annotation.import_plan import Change, Plan
from annotation.models import Query, RelevanceSet, Slot
from core import audit
from core.accounts import require_admin
from core.errors import Refused
from core.models import Language, User


@dataclass(frozen=True)
class Imported:
    set: RelevanceSet
    changed: int
    unchanged: int
    notes: list[str]


def read(files: Iterable[reading.File], *, language: str = "", threshold: float = 1) -> GuideFile:
    """`language` is that of the queries whose file states none; grades from `threshold` up are relevant."""
    known = sorted(Language.objects.values_list("code", flat=True))
    if language and (problems := sets.quota_problems(None, {language: 1})):
        raise Refused(*problems)
    return reading.read(files, Options(known, language, threshold))


def preview(actor: User | None, slug: str, file: GuideFile) -> Plan:
    """What `import_queries` would do, or its refusal. Nothing is stored."""
    require_admin(actor)
    import_plan.check(file)
    return import_plan.make(RelevanceSet.objects.filter(slug=slug).first(), file)


def import_queries(actor: User | None, slug: str, file: GuideFile) -> Imported:
    """All or nothing. A set that does not exist is created, with just the slots that the file needs."""
    require_admin(actor)
    import_plan.check(file)  # Before the lock, which people who are judging wait for.
    with transaction.atomic():
        if relevance_set := RelevanceSet.objects.filter(slug=slug).first():
            audit.lock(relevance_set.chain)
            relevance_set.refresh_from_db()
        plan = import_plan.make(relevance_set, file)
        if not relevance_set:
            relevance_set = RelevanceSet(slug=slug, title=slug, envelope=file.envelope)
            sets.save_set(actor, relevance_set, plan.quotas)
        elif file.envelope and not relevance_set.queries.exists():  # It starts from this file after all.
            relevance_set.envelope = file.envelope
            sets.save_set(actor, relevance_set, sets.quotas_of(relevance_set))
        slots = {slot.code: slot for slot in relevance_set.slots.all()}
        for change in plan.changes:
            if not change.idle:
                _load(actor, slots[change.record.id], change)
    return Imported(relevance_set, plan.changed, plan.unchanged, plan.notes)


def _load(actor: User | None, slot: Slot, change: Change) -> None:
    query = change.query or Query(slot=slot, wording=change.record.query, wording_key=change.key, revision=0)
    query.set = slot.set
    query.proposals = [*query.proposals, *change.proposals]
    query.need = query.need or change.need
    steps.advance(query, Query.State.DRAFT)
    if slot.owner_id:
        query.ownerships.get_or_create(user_id=slot.owner_id)
    after = {"slot": slot.code, "wording": query.wording, "proposals": len(query.proposals)}
    steps.record(actor, query, "draft.imported", after=after | ({"need": change.need} if change.need else {}))
