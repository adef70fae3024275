"""What an import would do: the slot of each query, and what changes there. Nothing here writes."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from django.utils.translation import gettext as _

from annotation import guide_format, screening, sets
from annotation.guide_format import GuideFile, Record
from annotation.models import Candidate, Query, RelevanceSet
from annotation.models.queries import MAX_WORDING
from core import bulk, limits
from core.errors import Refused
from search import aliases
from search.models import Document

MAX_ENVELOPE = 20_000


@dataclass
class Change:
    record: Record  # with the id and the language of its slot
    key: str
    query: Query | None  # the one that is there already
    proposals: list[str]  # those that it lacks
    need: str  # if it lacks one

    @property
    def idle(self) -> bool:
        return bool(self.query) and not (self.proposals or self.need)


@dataclass
class Plan:
    set: RelevanceSet | None  # None if it is yet to be made
    records: list[Record] = field(default_factory=list)  # open slots too
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def quotas(self) -> dict[str, int]:
        """Of a new set: the highest number in each language."""
        return dict(sorted(filter(None, (guide_format.parse_slot_id(record.id) for record in self.records))))

    @property
    def changed(self) -> int:
        return sum(not change.idle for change in self.changes)

    @property
    def unchanged(self) -> int:
        return len(self.changes) - self.changed


def check(file: GuideFile) -> None:
    """Refuse a file for the faults that it has whatever set it is meant for."""
    found = list(file.faults)
    if file.envelope:  # It is stored, and goes into every release.
        around = json.dumps(json.loads(file.envelope), ensure_ascii=False)
        problems = screening.problems(around.replace("\\n", " "), MAX_ENVELOPE)
        found += [_("Around the records: %(problem)s") % {"problem": problem} for problem in problems]
    for position, record in enumerate(file.records, 1):
        problems = screening.problems(record.query, MAX_WORDING)
        problems += screening.problems(record.need) if record.need else []
        if codes := " | ".join(record.relevant_document_codes):
            problems += screening.problems(codes, len(codes))
        if record.query.strip() and not any(map(str.isalnum, record.query)):
            problems.append(_("The wording is empty."))
        elif record.relevant_document_codes and not record.query.strip():
            problems.append(_("There are codes but no query."))
        found += [f"{guide_format.place(position, record)}: {problem}" for problem in dict.fromkeys(problems)]
    _refuse(found)


def make(relevance_set: RelevanceSet | None, file: GuideFile) -> Plan:
    """For a file that has passed `check`. A query is known by its wording, wherever the set holds it."""
    plan, problems = Plan(relevance_set, notes=list(file.notes)), []
    slots, held = _Slots(relevance_set, file.records), _held_codes(relevance_set)
    labels = [code for record in file.records for code in record.relevant_document_codes]
    resolved = aliases.resolve([*labels, *(code for codes in held.values() for code in codes)])
    for position, record in enumerate(file.records, 1):
        if not record.query.strip():
            plan.records.append(record)
            continue
        place, key = guide_format.place(position, record), guide_format.wording_key(record.query)
        query = slots.by_wording.get(key)
        known = {resolved[code] for code in held[query.pk]} if query else set()
        new = sorted({resolved[code] for code in record.relevant_document_codes} - known)
        try:
            if query and new and query.state != Query.State.DRAFT:
                raise Refused(_("The query is locked, so new codes must be added on its page."))
            slot = query.slot.code if query else slots.take(record)
        except Refused as refusal:
            problems.append(f"{place}: {refusal}")
            continue
        placed = replace(record, id=slot, language=slot.split("-")[0], guessed=record.guessed and not query)
        plan.records.append(placed)
        plan.changes.append(Change(placed, key, query, new, "" if query and query.need else record.need))
        plan.notes += [f"{place}: {note}" for note in _notes(record, placed, query)]
    problems += slots.shortages()
    _refuse(problems or ([] if relevance_set else sets.quota_problems(None, plan.quotas)))
    if unknown := _unknown({resolved[code] for code in labels}):
        plan.notes.append(_("Proposed documents that are not in the corpus: %(count)d.") % {"count": unknown})
    plan.notes = _shortened(plan.notes, _("There are more notes than these."))
    return plan


class _Slots:
    """Gives a query the slot that its id names, or the next open one in its language."""

    def __init__(self, relevance_set: RelevanceSet | None, records: Sequence[Record]) -> None:
        live = Query.objects.live().filter(set=relevance_set).select_related("slot") if relevance_set else []
        self.by_wording = {query.wording_key: query for query in live}
        self.quotas = sets.quotas_of(relevance_set) if relevance_set else None
        self.filled = {query.slot.code for query in live}
        self.named = {record.id for record in records if record.query.strip()}
        self.given: set[str] = set()
        self.numbers: dict[str, Iterator[int]] = {}
        self.lacking: Counter[str] = Counter()

    def take(self, record: Record) -> str:
        if named := guide_format.parse_slot_id(record.id):
            if not self._exists(*named):
                raise Refused(_("The set has no slot with this id."))
            if record.id in self.filled:
                raise Refused(_("The slot holds another query. Withdraw that one first."))
            if record.id in self.given:
                raise Refused(_("Several queries have this id."))
            self.given.add(record.id)
            return record.id
        if not record.language:
            raise Refused(_("The language cannot be told from the text. State it, or add a language column."))
        while True:
            number = next(self.numbers.setdefault(record.language, count(1)))
            slot = guide_format.slot_id(record.language, number)
            if slot not in self.filled and slot not in self.named:
                self.lacking[record.language] += not self._exists(record.language, number)
                return slot

    def shortages(self) -> list[str]:
        problem = _("The set has too few open slots in %(language)s. Raise its quota by %(count)d.")
        return [problem % {"language": code, "count": short} for code, short in self.lacking.items() if short]

    def _exists(self, language: str, number: int) -> bool:
        return self.quotas is None or number <= self.quotas.get(language, 0)


def _held_codes(relevance_set: RelevanceSet | None) -> dict[int, list[str]]:
    if not relevance_set:
        return {}
    live = Query.objects.live().filter(set=relevance_set)
    held = dict(live.values_list("pk", "proposals"))
    for query, code in Candidate.objects.filter(query__in=live).values_list("query", "code"):
        held.setdefault(query, []).append(code)
    return held


def _notes(record: Record, placed: Record, query: Query | None) -> Iterator[str]:
    if placed.guessed:
        yield _("The language is uncertain, and was taken to be %(code)s.") % {"code": placed.language}
    if query and record.id not in ("", placed.id):
        yield _("The set has this query in %(slot)s, where it stays.") % {"slot": placed.id}
    if query and query.need and record.need not in ("", query.need):
        yield _("The set has another need for this query, and keeps it.")


def _unknown(codes: set[str]) -> int:
    """Many of them mean a wrong column or a misread cell."""
    return len(codes) - sum(Document.objects.filter(code__in=batch).count() for batch in bulk.batches(codes))


def _refuse(problems: list[str]) -> None:
    if problems:
        raise Refused(*_shortened(problems, _("There are more problems than these.")))


def _shortened(lines: list[str], more: str) -> list[str]:
    return [*lines[: limits.PROBLEMS], more] if len(lines) > limits.PROBLEMS else lines
