"""Loading queries from a file. They arrive as drafts, and their labels as hidden proposals."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import entry_checks, guide_format, screening, sets, steps
from annotation.guide_format import GuideFile, Record
from annotation.models import Query, RelevanceSet, Slot
from core import audit
from core.accounts import require_admin
from core.errors import Refused
from core.models import User
from search import aliases


@dataclass(frozen=True)
class Imported:
    set: RelevanceSet
    changed: int
    unchanged: int


def check(file: GuideFile) -> list[str]:
    """The faults that a file has whatever set it is meant for."""
    found = list(file.faults)
    for position, record in enumerate(file.records, 1):
        texts = [record.query, *record.relevant_document_codes]
        problems = [problem for text in texts for problem in screening.problems(text)]
        if record.relevant_document_codes and not record.query.strip():
            problems.append(_("There are codes but no query."))
        found += [f"{guide_format.place(position, record)}: {problem}" for problem in problems]
    return found


@transaction.atomic
def import_queries(actor: User | None, slug: str, file: GuideFile) -> Imported:
    """All or nothing. A set that does not exist is created, with the slots that the file's ids imply."""
    require_admin(actor)
    if problems := check(file):
        raise Refused(*problems)
    relevance_set = RelevanceSet.objects.filter(slug=slug).first() or _create(actor, slug, file)
    audit.lock(relevance_set.chain)
    slots = {slot.code: slot for slot in relevance_set.slots.filter(retired=False)}
    filled = [(position, record) for position, record in enumerate(file.records, 1) if record.query.strip()]
    changed = 0
    for position, record in filled:
        try:
            changed += _load(actor, slots.get(record.id), record)
        except Refused as refusal:
            problems += [f"{guide_format.place(position, record)}: {problem}" for problem in refusal.problems]
    if problems:
        raise Refused(*problems)
    return Imported(relevance_set, changed, len(filled) - changed)


def _create(actor: User | None, slug: str, file: GuideFile) -> RelevanceSet:
    relevance_set = RelevanceSet(slug=slug, title=slug, envelope=file.envelope)
    try:
        relevance_set.clean_fields(exclude=["envelope"])
    except ValidationError as error:
        raise Refused(*error.messages) from error
    ids = sorted(filter(None, (guide_format.parse_slot_id(record.id) for record in file.records)))
    return sets.save_set(
        actor, relevance_set, dict(ids)
    )  # The last, so the highest, number of each language.


def _load(actor: User | None, slot: Slot | None, record: Record) -> bool:
    if not slot:
        raise Refused(_("The set has no slot with this id."))
    if problems := entry_checks.wording_problems(slot, record.query):
        raise Refused(*problems)
    key = guide_format.wording_key(record.query)
    query = Query.objects.live().filter(slot=slot).first()
    if query and query.wording_key != key:
        raise Refused(_("The slot holds another query. Withdraw that one first."))
    if not query:
        query = Query(set=slot.set, slot=slot, wording=record.query, wording_key=key, revision=0)
    held = [*query.proposals, *(query.candidates.values_list("code", flat=True) if query.pk else [])]
    known = set(aliases.resolve(held).values())
    new = sorted(set(aliases.resolve(record.relevant_document_codes).values()) - known)
    if query.pk and not new:
        return False
    if query.state != Query.State.DRAFT:
        raise Refused(_("The query is locked, so new codes must be added on its page."))

    query.proposals = [*query.proposals, *new]
    steps.advance(query, Query.State.DRAFT)
    if slot.owner:
        query.ownerships.get_or_create(user=slot.owner)
    after = {"slot": slot.code, "wording": query.wording, "proposals": len(query.proposals)}
    steps.record(actor, query, "draft.imported", after=after)
    return True
