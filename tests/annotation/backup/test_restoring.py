import json

import pytest
from django.db import IntegrityError, connection, transaction
from django.test import Client

from annotation.backup import archive
from annotation.models import Release, Retrieval
from core import jobs, triggers
from core.errors import Refused
from core.models import AuditEvent, Job, Language, User
from search import retrieval, systems
from search.models import Corpus, Embedding
from search.neural import loading
from tests import cli, stack
from tests.annotation.backup.records import (
    assert_restored,
    everything,
    fill_empty_tables,
    release_again,
    restore,
    save,
)
from tests.evaluation.releases import URL, client_of
from tests.search.neural.conftest import embed, found
from tests.store import reset, settle
from tests.team import PASSWORD

RECORDS = "from tests.annotation.backup import records; import json; "


def rewritten(path, header=None, entry=lambda entry: entry):
    """As another program might have written it, with a right checksum."""
    entries = [entry(each) for each in archive.entries(path)]
    archive.write(path, archive.check(path) | (header or {}), entries, overwrite=True)
    return path


def assert_refused(path, problem):
    before = everything()
    with pytest.raises(Refused, match=problem):
        restore(path)
    assert everything() == before
    with pytest.raises(IntegrityError, match="starts as a draft"), connection.cursor() as cursor:
        cursor.execute("INSERT INTO annotation_query (state) VALUES ('approved')")


def test_every_table_comes_back_and_the_team_goes_on(released, tmp_path):
    api = client_of(released.engineer)
    files = {name: api.get(URL + name).content for name in ("bundle.zip", "baseline.json", "baseline.trec")}
    fill_empty_tables()
    before = everything()
    save(tmp_path / "b")
    reset()
    restore(tmp_path / "b")

    assert_restored(before, everything())
    assert {name: api.get(URL + name).content for name in files} == files
    assert Client().post("/accounts/login/", {"username": "owner", "password": PASSWORD}).status_code == 302
    assert retrieval.search(systems.current(), "ежегодный отпуск")[0].code == "101"
    with pytest.raises(IntegrityError, match="never changed"):
        Release.objects.update(sha256="")
    assert release_again("laws", "900").number == 2


def test_the_commands_move_a_team_to_a_store_that_was_never_migrated(released, installation):
    fill_empty_tables()
    before = everything()
    assert "Restored" in installation.run("restore", save(installation.folder / "b")).stdout
    after = installation.python(
        RECORDS + "print(json.dumps(records.everything())); records.release_again('laws', '900')"
    )
    assert_restored(before, json.loads(after))


@pytest.mark.server_only
def test_a_team_moves_to_an_embedded_store_and_back_and_releases_on_each(released, tmp_path):
    embedded = cli.Installation(tmp_path)
    embedded.configure(DATABASE_URL="", REDIS_URL="", OPENSEARCH_URL="")
    fill_empty_tables()
    before = everything()
    embedded.run("restore", save(tmp_path / "there"))
    dump = "print(json.dumps(records.everything())); "
    arrived, leaving = embedded.python(
        RECORDS + dump + "records.release_again('laws', '900'); " + dump
    ).splitlines()
    assert_restored(before, json.loads(arrived))

    embedded.run("backup", "back")
    reset()
    restore(tmp_path / "back")
    assert_restored(json.loads(leaving), everything())
    assert release_again("laws", "901").number == 3
    first, second, third = Release.objects.values_list("index_fingerprint", flat=True)
    assert first == third != second


def test_unfinished_jobs_wait_for_the_index_and_then_go_on(team, tmp_path):
    slot = team.new_set().slots.first()
    with jobs.inline(), transaction.atomic():
        query = team.draft(slot, lock=True)
        held = Job.objects.filter(kind="pool")
        held.update(state="running", attempts=jobs.MAX_ATTEMPTS, lease_until="2100-01-01T00:00Z")
    save(tmp_path / "b")
    held.update(state="failed")
    reset()
    offered = []
    assert restore(tmp_path / "b", lambda done, total: offered.extend(jobs.overdue())).unfinished_jobs == 1
    assert not offered
    settle()
    assert Retrieval.objects.get().hits
    assert query.candidates.exists()


def test_vectors_are_rebuilt_from_the_stored_embeddings(team, neural, tmp_path, monkeypatch):
    embed()
    ranking, embeddings = found("dense", "каникулы работника"), Embedding.objects.count()
    save(tmp_path / "b")
    reset()
    monkeypatch.setattr(loading.encoder(loading.ENCODER), "passages", None)
    assert restore(tmp_path / "b").warnings == []
    assert (found("dense", "каникулы работника"), Embedding.objects.count()) == (ranking, embeddings)


def test_a_restore_says_what_is_left_to_do(team, tmp_path):
    Corpus.objects.update(importing=True)
    Embedding.objects.create(encoder="e", content="c", spans=[], vectors=b"")
    save(tmp_path / "b")
    reset()
    unfinished_import, no_vectors = restore(tmp_path / "b").warnings
    assert "Run that import again" in unfinished_import
    assert "neural extra" in no_vectors


def test_a_store_that_holds_anything_is_refused(backup):
    assert_refused(backup, "not empty")
    reset()
    User.objects.create(username="alone")
    assert_refused(backup, "rows in core_user")


def test_a_store_that_has_only_been_served_and_searched_is_empty(backup):
    reset()
    systems.current()
    Client().get("/healthz")
    Client().post("/accounts/login/", {"username": "owner", "password": PASSWORD})
    restore(backup)
    assert User.objects.filter(username="owner").exists()


def test_a_bad_file_changes_nothing(backup):
    reset()
    whole = backup.read_bytes()
    backup.write_bytes(whole[:-20])
    assert_refused(backup, "cut off")

    def orphaned(entry):
        return [
            "xx" if value == "Russian" or (value == "ru" and len(entry) == 2) else value for value in entry
        ]

    for changes, problem in [
        ({"header": {"taraza_backup": 2}}, "newer version"),
        ({"header": {"migrations": [["core", "9999_future"]]}}, "newer version(?s:.*)core.9999_future"),
        ({"entry": lambda entry: orphaned(entry) if isinstance(entry, list) else entry}, "do not fit"),
        ({"entry": lambda entry: entry if isinstance(entry, list) else {"table": "x"}}, "do not fit"),
    ]:
        backup.write_bytes(whole)
        assert_refused(rewritten(backup, **changes), problem)


def test_an_interrupted_restore_leaves_the_store_empty(backup):
    def interrupt(done, total):
        raise KeyboardInterrupt

    reset()
    before = everything()
    with pytest.raises(KeyboardInterrupt):
        restore(backup, interrupt)
    assert everything() == before
    assert Language.objects.count() == 2


def test_a_history_that_was_altered_is_restored_only_on_request(team, tmp_path):
    triggers.remove()
    AuditEvent.objects.filter(position=2).update(after="{}")
    triggers.install()
    save(tmp_path / "b")
    reset()
    assert_refused(tmp_path / "b", "event 2 does not match")
    assert restore(tmp_path / "b", despite_faults=True).warnings == ["site: event 2 does not match its hash."]
    assert json.loads(AuditEvent.objects.get(action="store.restored").after)["faults"] == 1


@pytest.mark.server_only
def test_the_records_are_kept_when_the_search_engine_is_down(backup, installation):
    installation.configure(OPENSEARCH_URL=f"http://127.0.0.1:{stack.free_ports(1)[0]}")
    result = installation.run("restore", backup, check=False)
    assert result.returncode == 1
    assert "The records are restored, but search is not ready" in result.stderr
