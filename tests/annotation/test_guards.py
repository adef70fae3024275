"""Each rule that the database holds, against raw SQL."""

import re

import pytest
from django.db import IntegrityError, connection

from annotation import drafting
from annotation.guards import GUARDS
from tests.annotation.records import execute, refused, tamper
from tests.store import drop_indexes

KEPT = {guard.model._meta.db_table: guard.message for guard in GUARDS if guard.event == "DELETE"}
NOT_OPEN = "only between the lock and the sign-off"


def assert_guarded(message, *statements):
    for statement in statements:
        with refused(re.escape(message), IntegrityError):
            execute(statement)


def update(table, change):
    return f"UPDATE annotation_{table} SET {change}"


def copy(table, verb="INSERT", **values):
    """Insert a table's last row again, under a new id and with these SQL values."""
    table = f"annotation_{table}"
    with connection.cursor() as cursor:
        columns = [column.name for column in connection.introspection.get_table_description(cursor, table)]
    row = {name: f'"{name}"' for name in columns} | {"id": "id + 1000"} | values
    names, selected = '", "'.join(row), ", ".join(map(str, row.values()))
    return f'{verb} INTO {table} ("{names}") SELECT {selected} FROM {table} ORDER BY id DESC LIMIT 1'


def sign(query, owner, reviewer):
    return (
        "INSERT INTO annotation_signoff (query_id, owner_id, reviewer_id, content, digest, signed_at) "
        f"VALUES ({query.pk}, {owner.pk}, {reviewer.pk}, '', '', CURRENT_TIMESTAMP)"
    )


@pytest.fixture
def _a_row_in_every_table(team, approved, release):
    team.dispute(approved, "101")


@pytest.mark.usefixtures("_a_row_in_every_table")
def test_no_record_of_the_workflow_is_deleted_or_replaced():
    assert len(KEPT) == 10
    for table, message in KEPT.items():
        assert_guarded(message, f"DELETE FROM {table}")
        if connection.vendor == "sqlite":
            wipe = copy(table.removeprefix("annotation_"), "REPLACE", id="id")
        else:
            wipe = f"TRUNCATE {table} CASCADE"
        with refused(r"never|only|needs|starts", IntegrityError):
            execute(wipe)


@pytest.mark.usefixtures("_a_row_in_every_table")
def test_what_was_written_once_never_changes():
    assert_guarded("A release is never", update("release", "sha256 = ''"), update("releasefile", "name = id"))
    assert_guarded("An audit event is never", "UPDATE core_auditevent SET action = ''")
    assert_guarded("An audit event is never", "DELETE FROM core_auditevent")
    assert_guarded("never forgotten", update("ownership", "user_id = user_id + 1"))
    assert_guarded("The search log", update("search", "text = ''"))
    assert_guarded("A finished or waived search", update("retrieval", "hits = NULL"))
    assert_guarded("A comment never", update("comment", "text = ''"))
    assert_guarded("short name and seed", update("relevanceset", "slug = 'x'"))
    assert_guarded("short name and seed", update("relevanceset", "seed = 'x'"))
    assert_guarded("The id of a slot", update("slot", "number = 9"))


def test_a_draft_has_no_pool_and_locks_only_with_its_need(team, laws, locked):
    draft = drafting.save_draft(team.owner, laws.slots.get(language="ky"), "жайыт", drafting.Need())
    assert_guarded(NOT_OPEN, copy("candidate", query_id=draft.pk), copy("search", query_id=draft.pk))
    only = f"WHERE id = {draft.pk}"
    assert_guarded("state_follows_the_lock", update("query", f"state = 'judging' {only}"))
    assert_guarded("need_comes_first", update("query", f"state = 'judging', locked_at = changed_at {only}"))


def test_locked_wording_never_changes(locked):
    changes = ["wording = 'x'", "wording_key = 'x'", "slot_id = slot_id + 1", "blind = TRUE"]
    changes += ["locked_at = NULL, state = 'draft'", "locked_at = '2001-01-01'"]
    assert_guarded("Locked wording", *(update("query", change) for change in changes))


def test_a_withdrawn_query_never_changes(team, completed):
    drafting.withdraw(team.owner, completed, completed.revision, "Повтор")
    assert_guarded("A withdrawn query", update("query", "state = 'judging'"))
    assert_guarded(NOT_OPEN, update("judgment", "verdict = 'relevant'"))


def test_no_query_is_approved_without_a_sign_off(agreed):
    assert_guarded("only while a sign-off stands", update("query", "state = 'approved'"))
    assert_guarded("starts as a draft", copy("query", state="'approved'", slot_id="slot_id + 1"))


def test_nothing_changes_under_a_standing_sign_off(approved):
    assert_guarded("A signed need", update("query", "need = 'x'"), update("query", "law = 'either'"))
    assert_guarded("only while a sign-off stands", update("query", "state = 'in_review'"))
    assert_guarded(
        NOT_OPEN,
        update("judgment", "verdict = 'relevant'"),
        update("candidate", "disputed = TRUE"),
        copy("judgment", candidate_id=approved.candidates.get(code="102").pk),
        copy("candidate", code="'x'"),
        copy("search"),
    )


def test_a_sign_off_is_only_voided_and_only_once(approved):
    assert_guarded("only be voided", update("signoff", "content = '', voided_at = signed_at"))
    execute(update("signoff", "voided_at = signed_at"))
    assert_guarded("only be voided", update("signoff", "voided_at = NULL"))


def test_a_verdict_stays_with_its_document_and_its_role(team, agreed):
    assert_guarded(NOT_OPEN, update("candidate", "code = id"))
    assert_guarded(NOT_OPEN, update("judgment", "role = 'x' WHERE role = 'reviewer'"))
    assert_guarded(
        "First verdicts are an owner's",
        update("judgment", f"author_id = {team.owner.pk}"),
        update("judgment", f"author_id = {team.superuser.pk}"),
        copy("judgment", candidate_id=agreed.candidates.get(code="102").pk, author_id=team.owner.pk),
    )


def test_a_sign_off_needs_two_people_who_agree(team, submitted):
    signature = sign(submitted, team.owner, team.reviewer)
    assert_guarded("two people agree", signature)
    team.agree(submitted)
    assert_guarded("two people agree", sign(submitted, team.owner, team.superuser))
    team.dispute(submitted, "101")
    execute(update("query", "state = 'in_review'"))
    execute(update("candidate", "disputed = FALSE"))
    assert_guarded("two people agree", signature)
    team.judge(team.owner, submitted, "101", "not_relevant")
    assert_guarded("needs a relevant document", signature)


def test_a_past_owner_cannot_sign(team, agreed):
    execute(copy("ownership", user_id=team.reviewer.pk))
    assert_guarded("Nobody signs a query they have owned", sign(agreed, team.owner, team.reviewer))


def test_a_sign_off_needs_every_search_finished(inline, team, slot):
    drop_indexes()
    query = team.complete(team.lock(slot))
    execute(update("query", "state = 'in_review'"))
    assert_guarded("every search finished", sign(team.agree(query), team.owner, team.reviewer))


@pytest.mark.parametrize("change", [("quota", "size = 2"), ("signoff", "voided_at = signed_at")])
def test_a_release_needs_every_quota_met_by_signed_queries(release, change):
    tamper(update(*change))
    other_job = "(SELECT MIN(id) FROM core_job)"
    assert_guarded("every quota met", copy("release", number=2, baseline_job_id=other_job))
