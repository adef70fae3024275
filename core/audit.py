"""The audit trail: hash-chained events, each written in the transaction of the change that it records."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db import connection
from django.db.models import F, QuerySet
from django.utils import timezone

from core.canonical import canonical_json
from core.models import AuditChain, AuditEvent, User
from core.prepared import prepared

SITE = "site"  # the chain for whatever belongs to no set

_last_seen: dict[str, AuditChain] = {}  # Only a guess: another process or a rollback may have moved the end.


def lock(chain: str) -> AuditChain:
    """Hold a chain until the transaction ends. Take a set's chain before SITE, never after."""
    assert connection.in_atomic_block, "An event belongs in the transaction of its change."
    while not (held := _locked(chain)):
        AuditChain.objects.get_or_create(name=chain)
    _last_seen[chain] = held[0]
    return held[0]


@prepared
def _locked(chain: str) -> QuerySet[AuditChain]:
    return AuditChain.objects.select_for_update(no_key=True).filter(name=chain)


class Change(NamedTuple):
    actor: User | None  # None is a command or a job
    action: str  # a permanent code
    subject: str
    before: object = None
    after: object = None


def record(
    chain: str, actor: User | None, action: str, subject: str, *, before: object = None, after: object = None
) -> AuditEvent:
    return record_many(chain, [Change(actor, action, subject, before, after)])[0]


def record_many(chain: str, changes: Iterable[Change]) -> list[AuditEvent]:
    """Most callers have just locked the chain, so the end that was last seen is tried before it is read."""
    assert connection.in_atomic_block, "An event belongs in the transaction of its change."
    changes, end = list(changes), _last_seen.get(chain) or lock(chain)
    while (events := _following(end, changes)) and not _advance(end, events[-1]):
        end = lock(chain)
    return AuditEvent.objects.bulk_create(events, batch_size=1000)


def _following(end: AuditChain, changes: list[Change]) -> list[AuditEvent]:
    events, head = [], end.head
    for position, (actor, action, subject, before, after) in enumerate(changes, end.length + 1):
        event = AuditEvent(
            chain_id=end.name,
            position=position,
            at=timezone.now(),
            actor=actor,
            action=action,
            subject=subject,
            before=canonical_json(before),
            after=canonical_json(after),
        )
        event.hash = head = event.hash_after(head)
        events.append(event)
    return events


def _advance(end: AuditChain, last: AuditEvent) -> bool:
    """Move the chain's end, and so hold the chain, if it is still there. The ORM would double the cost."""
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE core_auditchain SET length = %s, head = %s WHERE name = %s AND length = %s AND head = %s",
            [last.position, last.hash, end.name, end.length, end.head],
        )
        if moved := bool(cursor.rowcount):
            _last_seen[end.name] = AuditChain(end.name, last.position, last.hash)
    return moved


def faults(chain: AuditChain) -> Iterator[str]:
    """Recompute a chain up to the end that was read, so that people may work meanwhile."""
    head, position = "", 0
    for event in chain.auditevent_set.filter(position__lte=chain.length).order_by("position").iterator():
        if event.position != position + 1:
            yield f"{chain}: events are missing between {position} and {event.position}."
        elif event.hash != event.hash_after(head):
            yield f"{chain}: event {event.position} does not match its hash."
        head, position = event.hash, event.position
    if (position, head) != (chain.length, chain.head):
        yield f"{chain}: the chain should end at event {chain.length} with hash {chain.head}."
    if AuditEvent.objects.filter(chain=chain, position__gt=F("chain__length")).exists():
        yield f"{chain}: there are events past the chain's recorded end."
