from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from core import audit, triggers
from core.models import AuditChain, AuditEvent, User

COLUMNS = 'chain_id, position, at, action, subject, "before", "after", hash'
FORGED = COLUMNS.replace("action", "'forged'")
sqlite, postgresql = pytest.mark.embedded_only, pytest.mark.server_only


@transaction.atomic
def record(chain="set", **details):
    return audit.record(chain, None, "thing.changed", "thing:1", **details)


def faults():
    return list(audit.faults(AuditChain.objects.get(name="set")))


def execute(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


@contextmanager
def unguarded():
    """What someone who owns the database can still do."""
    triggers.remove()
    try:
        yield
    finally:
        triggers.install()


@pytest.fixture(autouse=True)
def _three_events(store):
    for number in range(3):
        record(before={"текст": number}, after={"я": "ө", "a": [number]})


def test_an_untouched_chain_has_no_fault():
    assert faults() == []


def test_each_chain_counts_its_own_events():
    assert (record("other").position, record().position) == (1, 4)


def test_an_event_is_rolled_back_with_its_change():
    with transaction.atomic():
        record()
        transaction.set_rollback(True)
    assert (AuditEvent.objects.count(), faults()) == (3, [])


def test_an_event_cannot_be_written_outside_a_transaction():
    with pytest.raises(AssertionError):
        audit.record("set", None, "thing.changed", "thing:1")


def test_racing_writers_make_one_unbroken_chain():
    def write(_):
        for _ in range(10):
            record("new")
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    chain = AuditChain.objects.get(name="new")
    assert (chain.length, list(audit.faults(chain))) == (40, [])


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        *(
            (f"UPDATE core_auditevent SET {change} WHERE position = 2", "event 2 does not match its hash")
            for change in (
                "action = 'x'",
                "subject = 'x'",
                "\"before\" = '1'",
                "\"after\" = '1'",
                "at = '2001-01-01 00:00:00'",
                "actor_id = (SELECT max(id) FROM core_user)",
                "hash = 'x'",
            )
        ),
        ("DELETE FROM core_auditevent WHERE position = 1", "missing between 0 and 2"),
        ("DELETE FROM core_auditevent WHERE position = 2", "missing between 1 and 3"),
        ("DELETE FROM core_auditevent WHERE position = 3", "should end at event 3"),
        ("UPDATE core_auditchain SET length = 2", "past the chain's recorded end"),
    ],
)
def test_tampering_is_found(statement, fault):
    User.objects.create(username="someone")
    with unguarded():
        execute(statement)
    assert fault in " ".join(faults())


def test_an_edit_with_a_recomputed_hash_breaks_the_next_event():
    first = AuditEvent.objects.get(position=1)
    first.action = "forged"
    first.hash = first.hash_after("")
    with unguarded():
        first.save()
    assert faults() == ["set: event 2 does not match its hash."]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE core_auditevent SET action = 'forged'",
        "DELETE FROM core_auditevent",
        pytest.param("TRUNCATE core_auditevent", marks=postgresql),
        pytest.param("TRUNCATE core_auditchain CASCADE", marks=postgresql),
        pytest.param(
            f"INSERT INTO core_auditevent ({COLUMNS}) SELECT {FORGED} FROM core_auditevent "
            "ON CONFLICT (chain_id, position) DO UPDATE SET action = 'forged'",
            marks=postgresql,
        ),
        pytest.param(
            f"INSERT OR REPLACE INTO core_auditevent ({COLUMNS}) SELECT {FORGED} FROM core_auditevent",
            marks=sqlite,
        ),
        pytest.param(
            f"INSERT OR REPLACE INTO core_auditevent (id, {COLUMNS}) "
            f"SELECT id, {FORGED.replace('position', 'position + 9')} FROM core_auditevent",
            marks=sqlite,
        ),
    ],
)
def test_the_database_refuses_to_change_an_event(statement):
    with pytest.raises(IntegrityError, match="never changed or deleted"):
        execute(statement)
    assert (AuditEvent.objects.count(), faults()) == (3, [])


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM core_user",
        pytest.param("TRUNCATE core_user CASCADE", marks=postgresql),
        pytest.param("INSERT OR REPLACE INTO core_user SELECT * FROM core_user", marks=sqlite),
    ],
)
def test_the_database_refuses_to_delete_a_person(statement):
    User.objects.create(username="someone")
    with pytest.raises(IntegrityError, match="deactivated, never deleted"):
        execute(statement)
    assert User.objects.count() == 1


@pytest.mark.parametrize("pending", [False, True])
def test_the_guards_are_in_place_after_a_migrate(pending):
    if pending:
        call_command("migrate", "sessions", "zero", verbosity=0)
    call_command("migrate", verbosity=0)
    with pytest.raises(IntegrityError):
        execute("DELETE FROM core_auditevent")
