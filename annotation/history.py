"""A set's audit trail in plain words. Events are stored as codes and translated here."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils.translation import gettext_lazy as _

from annotation import policy
from annotation.models import Judgment, Query, RelevanceSet
from core.models import AuditEvent, User

ACTIONS = {
    "set.created": _("Set created"),
    "set.changed": _("Set changed"),
    "members.added": _("Members added"),
    "member.removed": _("Member removed"),
    "slot.assigned": _("Slot assigned"),
    "draft.imported": _("Draft imported"),
    "draft.saved": _("Draft saved"),
    "query.locked": _("Need locked"),
    "need.changed": _("Need changed"),
    "pool.proposals_added": _("Imported documents added to the pool"),
    "pool.unjudged_added": _("Unjudged documents added for the next release"),
    "pool.searched": _("Search started"),
    "pool.search_finished": _("Search finished"),
    "pool.search_waived": _("Failed search waived"),
    "pool.document_added": _("Document added"),
    "protocol.official_checked": _("Check of ЦБД confirmed"),
    "verdict.given": _("Verdict given"),
    "verdict.confirmed": _("Verdicts confirmed"),
    "query.submitted": _("Submitted for review"),
    "review.taken": _("Review taken"),
    "review.revealed": _("Blind pass finished"),
    "review.sent_back": _("Returned to the owner"),
    "query.back_to_judging": _("Back to judging"),
    "dispute.opened": _("Dispute opened"),
    "dispute.commented": _("Message in a dispute"),
    "dispute.closed": _("Dispute closed"),
    "sign_off.given": _("Signed off"),
    "sign_off.voided": _("Sign-off voided"),
    "query.reopened": _("Reopened for correction"),
    "query.withdrawn": _("Query withdrawn"),
    "release.frozen": _("Release frozen"),
    "baseline.saved": _("Baseline saved"),
}
# All that someone who may yet review a query blind is told about it.
SAFE_FOR_BLIND = [
    "slot.assigned",
    "draft.imported",
    "draft.saved",
    "query.locked",
    "need.changed",
    "query.submitted",
]

FIELDS = {
    "title": _("Title"),
    "quotas": _("Quotas"),
    "pool_depth": _("Pool depth"),
    "blind": _("Blind review"),
    "members": _("Members"),
    "owner": _("Owner"),
    "reviewer": _("Reviewer"),
    "wording": _("Wording"),
    "need": _("Information need"),
    "origin": _("Origin"),
    "kind": _("Kind of query"),
    "law": _("It asks for"),
    "code": _("Document"),
    "verdict": _("Verdict"),
    "reason": _("Reason"),
    "added": _("New candidates"),
    "system": _("System"),
    "release": _("Release"),
    "text": _("Text"),
}
CODES: dict[str, dict[Any, Any]] = {
    "origin": dict(Query.Origin.choices),
    "kind": dict(Query.Kind.choices),
    "law": dict(Query.Law.choices),
    "verdict": dict(Judgment.Verdict.choices),
    "reason": dict(Judgment.Reason.choices),
    "blind": {True: _("Yes"), False: _("No")},
}


@dataclass(frozen=True)
class Entry:
    event: AuditEvent
    what: str
    slot: str
    query: Query | None
    changes: list[tuple[str, str, str]]  # field, before, after


def events(user: User, relevance_set: RelevanceSet) -> QuerySet[AuditEvent]:
    of_set = AuditEvent.objects.filter(chain=relevance_set.chain)
    return open_to(user, of_set).select_related("actor").order_by("-position")


def open_to(user: User, listed: QuerySet[AuditEvent]) -> QuerySet[AuditEvent]:
    """Less whatever would tell one side of a blind review what the other said."""
    if not Query.objects.filter(blind=True).exists():  # The filters would be tried on every event.
        return listed
    unrevealed = subjects(Query.objects.filter(blind=True, revealed=False))
    told = listed.filter(~Q(subject__in=subjects(policy.blind_to(user))) | Q(action__in=SAFE_FOR_BLIND))
    return told.exclude(subject__in=unrevealed, action="verdict.given", after__contains='"role":"reviewer"')


def subjects(queries: QuerySet[Query]) -> QuerySet[Query, Any]:
    return queries.values(named=Concat(Value("query:"), Cast("pk", CharField())))


def entries(shown: Iterable[AuditEvent]) -> list[Entry]:
    named = {event: event.subject.partition(":") for event in shown}
    queries = Query.objects.select_related("slot").in_bulk(
        [key for kind, _colon, key in named.values() if kind == "query"]
    )
    found = []
    for event, (kind, _colon, key) in named.items():
        query = queries[int(key)] if kind == "query" else None
        slot = query.slot.code if query else key if kind == "slot" else ""
        found.append(
            Entry(event, str(ACTIONS.get(event.action, event.action)), slot, query, list(_changes(event)))
        )
    return found


def release_changes(changes: list[dict[str, Any]]) -> list[tuple[str, list[tuple[str, str, str]]]]:
    """A manifest's `changes`, slot by slot, in the same words."""

    def row(label: Any, field: str, change: dict[str, Any]) -> tuple[str, str, str]:
        return str(label), _shown(field, change["before"]), _shown(field, change["after"])

    labels = {**FIELDS, "query": FIELDS["wording"]}
    return [
        (
            slot["id"],
            [row(labels[field], field, change) for field, change in slot["fields"].items()]
            + [row(code, "verdict", change) for code, change in slot["verdicts"].items()],
        )
        for slot in changes
    ]


def _changes(event: AuditEvent) -> Iterator[tuple[str, str, str]]:
    if event.action == "verdict.confirmed":  # Its keys are document codes.
        yield from (
            (code, "", _shown("verdict", verdict)) for code, verdict in json.loads(event.after).items()
        )
        return
    before, after = json.loads(event.before) or {}, json.loads(event.after) or {}
    for field, label in FIELDS.items():
        was, now = _shown(field, before.get(field)), _shown(field, after.get(field))
        if was != now:
            yield str(label), was, now


def _shown(field: str, value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {item}" for key, item in value.items())
    return "" if value is None else str(CODES.get(field, {}).get(value, value))
