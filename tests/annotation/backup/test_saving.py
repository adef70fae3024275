from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.backup import schema
from annotation.models import Judgment
from core.errors import Refused
from tests.annotation.backup.records import assert_restored, everything, restore, save, tables
from tests.store import reset

TRANSIENT = {"sessions.Session", "core.Derived"}


def test_people_judge_during_a_backup_and_it_holds_the_moment_it_began(team, tmp_path):
    query = team.lock(team.new_set().slots.first())
    before, verdicts = everything(), ["relevant", "not_relevant"]

    def judge():
        team.judge(team.owner, query, "101", verdicts[0])
        connection.close()

    def between_tables(done, total):
        other_person.submit(judge).result(timeout=60)
        verdicts.reverse()

    with ThreadPoolExecutor(1) as other_person:
        save(tmp_path / "b", between_tables)
    assert Judgment.objects.get().revision > 10
    reset()
    restore(tmp_path / "b")
    assert_restored(before, everything())


def test_only_sessions_and_what_search_derives_are_left_out():
    left_out = {model._meta.label for model in tables() if not schema.is_kept(model)}
    assert {label for label in left_out if not label.startswith("search.")} <= TRANSIENT
    assert "sessions.Session" in left_out
    sources = (
        "Alias Corpus Document Edition Embedding FetchedAct Fragment System SystemVersion Upload UploadPart"
    )
    assert not left_out & {f"search.{name}" for name in sources.split()}


def test_a_store_of_a_newer_version_is_not_backed_up_in_part(store, tmp_path):
    MigrationRecorder(connection).record_applied("core", "9999_future")
    try:
        with pytest.raises(Refused, match="newer version"):
            save(tmp_path / "b")
    finally:
        MigrationRecorder(connection).record_unapplied("core", "9999_future")


def test_a_place_with_no_store_gives_no_backup(installation):
    assert "no store to back up" in installation.run("backup", "b", check=False).stderr
    assert not (installation.folder / "b").exists()
