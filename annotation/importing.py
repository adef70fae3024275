"""Loading queries from a file. They arrive as drafts, and their labels as hidden proposals."""

import json
from dataclasses import dataclass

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

MAX_ENVELOPE = 20_000


@dataclass(frozen=True)
class Imported:
    set: RelevanceSet
    changed: int
    unchanged: int


def check(file: GuideFile) -> list[str]:
    """The faults that a file has whatever set it is meant for."""
    found = list(file.faults)
    if file.envelope:  # It is stored, and goes into every release.
        around = json.dumps(json.loads(file.envelope), ensure_ascii=False)
        problems = screening.problems(around.replace("\\n", " "), MAX_ENVELOPE)
        found += [_("Around the records: %(problem)s") % {"problem": problem} for problem in problems]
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
    relevance_set = _hold_set(actor, slug, file)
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


def _hold_set(actor: User | None, slug: str, file: GuideFile) -> RelevanceSet:
    """The set under its lock. One with no queries yet starts from this file, and takes its envelope."""
    relevance_set = RelevanceSet.objects.filter(slug=slug).first()
    if not relevance_set:
        ids = sorted(filter(None, (guide_format.parse_slot_id(record.id) for record in file.records)))
        quotas = dict(ids)  # The last, so the highest, number of each language.
        return sets.save_set(actor, RelevanceSet(slug=slug, title=slug, envelope=file.envelope), quotas)
    audit.lock(relevance_set.chain)
    relevance_set.refresh_from_db()
    if file.envelope and not relevance_set.queries.exists():
        relevance_set.envelope = file.envelope
        sets.save_set(actor, relevance_set, sets.quotas_of(relevance_set))
    return relevance_set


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
