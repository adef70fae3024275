"""Loading queries from files. They arrive as drafts, and their labels as hidden proposals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from django.db import transaction

from annotation import import_plan, sets, steps
from annotation.exchange import reading
from annotation.exchange.gathering import Options
from annotation.guide_format import GuideFile
from annotation.import_plan import Change, Plan
from annotation.models import Ownership, Query, RelevanceSet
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
        _load(actor, relevance_set, [change for change in plan.changes if not change.idle])
    return Imported(relevance_set, plan.changed, plan.unchanged, plan.notes)


def _load(actor: User | None, relevance_set: RelevanceSet, changes: list[Change]) -> None:
    slots = {slot.code: slot for slot in relevance_set.slots.all()}
    queries = [
        change.query
        or Query(slot=slots[change.record.id], wording=change.record.query, wording_key=change.key)
        for change in changes
    ]
    for query, change in zip(queries, changes, strict=True):
        query.set, query.need = relevance_set, query.need or change.need
        query.proposals = [*query.proposals, *change.proposals]
        if query.pk:
            steps.advance(query, Query.State.DRAFT)
    Query.objects.bulk_create([query for query in queries if not query.pk], batch_size=500)
    owners = {(query.pk, query.slot.owner_id) for query in queries if query.slot.owner_id}
    owners -= set(Ownership.objects.filter(query__set=relevance_set).values_list("query", "user"))
    owned = (Ownership(query_id=query, user_id=user) for query, user in sorted(owners))
    Ownership.objects.bulk_create(owned, batch_size=500)
    audit.record_many(relevance_set.chain, map(partial(_event, actor), queries, changes, strict=True))


def _event(actor: User | None, query: Query, change: Change) -> audit.Change:
    after = {"slot": query.slot.code, "wording": query.wording, "proposals": len(query.proposals)}
    need = {"need": change.need} if change.need else {}
    return audit.Change(actor, "draft.imported", query.subject, after=after | need)
