"""What waits for a person is counted on every page, so its plan must not grow with the store."""

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from annotation import work

pytestmark = pytest.mark.server_only


def test_the_candidates_of_the_whole_store_are_never_read_to_count_it(team):
    team.lock(team.new_set().slots.first())
    with CaptureQueriesContext(connection) as asked:
        assert [task.kind for task in work.tasks(team.owner)] == ["judging", "open"]
    with transaction.atomic(), connection.cursor() as cursor:
        # With no index to use, whatever the planner may read whole and hash, it does.
        cursor.execute("SET LOCAL enable_indexscan = off; SET LOCAL enable_bitmapscan = off")
        cursor.execute("SET LOCAL seq_page_cost = 1000")
        cursor.execute(f"EXPLAIN (VERBOSE, FORMAT JSON) {asked[0]['sql']}")
        [[[explained]]] = cursor.fetchall()
    assert [column for column in explained["Plan"]["Output"] if "hashed" in column] == []


def test_no_statement_is_compiled(store):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchall() == [("off",)]
