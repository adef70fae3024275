import fcntl
from pathlib import Path

import pytest
from django.db import IntegrityError, connection, transaction

from core.models import ApiToken

pytestmark = [pytest.mark.embedded_only, pytest.mark.usefixtures("store")]


def others_must_wait():
    with Path(f"{connection.settings_dict['NAME']}.lock").open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_other_writers_queue_until_the_commit_and_not_for_what_follows_it():
    waiting = []
    with transaction.atomic():
        with transaction.atomic():
            transaction.on_commit(lambda: waiting.append(others_must_wait()))
        waiting.append(others_must_wait())
    assert waiting == [True, False]


def test_a_rollback_lets_the_next_writer_in():
    with transaction.atomic():
        transaction.set_rollback(True)
    assert not others_must_wait()


def test_a_commit_that_fails_lets_the_next_writer_in():
    with pytest.raises(IntegrityError), transaction.atomic():
        ApiToken.objects.create(user_id=404)  # Foreign keys are checked at the commit.
    assert not others_must_wait()


def test_a_connection_closed_within_a_transaction_lets_the_next_writer_in():
    with transaction.atomic():
        connection.close()
    assert not others_must_wait()


def test_a_commit_is_synced_to_disk():
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)  # FULL
