"""Figures on a set's team, for its admin: workload, time, the mix of queries, agreement."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from django.db.models import Count

from annotation import agreement, sets
from annotation.models import Judgment, Query, RelevanceSet
from core import derived
from core.models import AuditChain, AuditEvent, Language, User

BREAK = 10  # minutes. A longer gap between one person's steps is not counted as work.
NOT_WORK = ["slot.assigned", "draft.imported", "pool.unjudged_added"]


@dataclass
class Workload:
    person: User
    to_write: int = 0
    to_review: int = 0
    written: int = 0
    reviewed: int = 0
    minutes: float = 0


@dataclass
class Effort:
    """Minutes between each of a person's audited steps and their one before, up to a place in the chain."""

    by_person: dict[str, float] = field(default_factory=dict)  # by id, as JSON has it
    by_subject: dict[str, float] = field(default_factory=dict)
    last_step: dict[str, float] = field(default_factory=dict)  # each person's, as a timestamp
    position: int = 0


def effort(relevance_set: RelevanceSet) -> Effort:
    """Reads only the events since it was last asked."""
    key = f"effort:{relevance_set.pk}"
    spent = Effort(**derived.get(key) or {})
    end = AuditChain.objects.get(name=relevance_set.chain).length
    if end == spent.position:
        return spent
    new = AuditEvent.objects.filter(chain=relevance_set.chain, position__range=(spent.position + 1, end))
    steps = new.filter(subject__startswith="query:").exclude(actor=None).exclude(action__in=NOT_WORK)
    for actor, subject, at in steps.order_by("position").values_list("actor", "subject", "at").iterator():
        person, now = str(actor), at.timestamp()
        if (gap := (now - spent.last_step.get(person, 0)) / 60) <= BREAK:
            spent.by_person[person] = spent.by_person.get(person, 0) + gap
            spent.by_subject[subject] = spent.by_subject.get(subject, 0) + gap
        spent.last_step[person] = now
    spent.position = end
    derived.keep({key: vars(spent)})
    return spent


def time_per_query(relevance_set: RelevanceSet, spent: Effort) -> dict[str, Any] | None:
    """Over approved queries only, since the others are still taking time."""
    approved = relevance_set.queries.filter(state=Query.State.APPROVED)
    minutes = {pk: spent.by_subject.get(f"query:{pk}", 0) for pk in approved.values_list("pk", flat=True)}
    longest = sorted(minutes, key=lambda pk: -minutes[pk])[:5]
    shown = approved.select_related("slot").in_bulk(longest)
    timed = [(minutes[pk], shown[pk]) for pk in longest if pk in shown]
    return {"median": median(minutes.values()), "longest": timed} if minutes else None


def workloads(relevance_set: RelevanceSet, spent: Effort) -> list[Workload]:
    approved = set(relevance_set.queries.filter(state=Query.State.APPROVED).values_list("slot", flat=True))
    people = User.objects.prefetch_related("languages")
    loads = {person.pk: Workload(person, minutes=spent.by_person.get(str(person.pk), 0)) for person in people}
    for pk, owner, reviewer in relevance_set.slots.filter(retired=False).values_list(
        "pk", "owner", "reviewer"
    ):
        done = pk in approved
        if owner:
            loads[owner].written += done
            loads[owner].to_write += not done
        if reviewer:
            loads[reviewer].reviewed += done
            loads[reviewer].to_review += not done
    working = set(relevance_set.members.filter(is_active=True, is_annotator=True))
    return [
        load
        for load in loads.values()
        if load.person in working or any((load.to_write, load.to_review, load.written, load.reviewed))
    ]


def short_of_readers(relevance_set: RelevanceSet) -> list[Language]:
    """The set's languages that fewer than two annotators read, so that no query in them can be approved."""
    readers = relevance_set.members.filter(is_active=True, is_annotator=True).order_by()
    counts = dict(readers.values_list("languages").annotate(Count("pk")))
    wanted = Language.objects.filter(code__in=sets.quotas_of(relevance_set))
    return [language for language in wanted if counts.get(language.code, 0) < 2]


def mix_of_kinds(relevance_set: RelevanceSet) -> dict[str, Any]:
    languages = list(sets.quotas_of(relevance_set))
    counts = Counter(Query.objects.live().filter(set=relevance_set).values_list("kind", "slot__language"))
    rows = [(kind.label, [counts[kind, language] for language in languages]) for kind in Query.Kind]
    absent = [label for label, row in rows if not any(row)] if counts else []
    return {"languages": languages, "rows": rows, "absent": absent}


def blind_agreement(relevance_set: RelevanceSet) -> list[tuple[str, agreement.Agreement]]:
    """Over all languages (under an empty name) and in each. Only verdicts that were given blind count."""
    queries = relevance_set.queries.filter(blind=True)
    blind = Judgment.objects.filter(candidate__query__in=queries).exclude(blind_verdict="")
    verdicts: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
    for candidate, language, role, verdict in blind.values_list(
        "candidate", "candidate__query__slot__language", "role", "blind_verdict"
    ):
        verdicts[candidate, language][role] = verdict
    pairs = defaultdict(list)
    for (_, language), by_role in verdicts.items():
        if len(by_role) == 2:
            for group in ("", language):
                pairs[group].append((by_role[Judgment.Role.OWNER], by_role[Judgment.Role.REVIEWER]))
    groups = ["", *sets.quotas_of(relevance_set)]
    return [(group, found) for group in groups if (found := agreement.cohens_kappa(pairs[group]))]
