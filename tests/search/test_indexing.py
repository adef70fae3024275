import socket

import pytest
from django.db.models import F

from core import jobs
from core.errors import Forbidden
from core.models import User
from search import building, corpus, engines, indexing, systems
from search.models import LexicalIndex
from search.retrieval import SearchFailed, search
from tests.search.corpora import act, load, write
from tests.store import drop_indexes, settle

pytestmark = pytest.mark.usefixtures("store")

ACTS = [act("1", "Ежегодный отпуск.")]


def found():
    return [hit.id for hit in search(systems.current(), "отпуск")]


def test_an_empty_store_is_incomplete_and_cannot_be_searched():
    state = indexing.state()
    assert (state.documents, state.index_fingerprint, state.complete) == (0, "", False)
    with pytest.raises(SearchFailed, match="import_corpus"):
        found()


def test_an_index_that_the_worker_built_replaces_the_one_open_here(tmp_path):
    load(ACTS)
    old, before = LexicalIndex.live(), indexing.state()
    assert found() == ["1"]
    corpus.import_files(None, [write(tmp_path / "acts", [act("2", "Ежегодный отпуск.")])])
    settle()
    assert found() == ["2", "1"]
    assert indexing.state().complete
    assert indexing.state().index_fingerprint != before.index_fingerprint
    with pytest.raises(SearchFailed):
        engines.configured().count(old.name)


def test_a_build_that_stops_halfway_is_never_seen_and_is_cleared_away():
    load(ACTS)

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        building.build(interrupt, force=True)
    assert (found(), LexicalIndex.objects.count()) == (["1"], 2)
    with jobs.inline():
        indexing.request_rebuild(None)
    assert (found(), LexicalIndex.objects.count()) == (["1"], 1)


@pytest.mark.parametrize(
    "damage",
    [
        drop_indexes,
        lambda: LexicalIndex.objects.update(engine="another"),
        lambda: LexicalIndex.objects.update(analyser=0),
        lambda: LexicalIndex.objects.update(fragments=F("fragments") + 1),
    ],
    ids=["missing", "engine", "analyser", "partial"],
)
def test_an_unusable_index_fails_with_the_cure_and_the_cure_works(damage):
    load(ACTS)
    assert found() == ["1"]
    damage()
    with pytest.raises(SearchFailed, match="import_corpus"):
        found()
    load(ACTS)
    assert found() == ["1"]


def test_a_server_that_is_down_fails_indexing_and_search(settings, tmp_path):
    load(ACTS)
    with socket.socket() as unanswered, jobs.inline():
        unanswered.bind(("127.0.0.1", 0))
        settings.OPENSEARCH_URL = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        job = corpus.import_files(None, [write(tmp_path / "acts", [act("2", "Отпуск.")])]).job
        with pytest.raises(SearchFailed):
            found()
    assert job.failed
    assert "OPENSEARCH_URL" in job.error
    assert not indexing.state().complete


def test_an_annotator_cannot_ask_for_a_rebuild():
    with pytest.raises(Forbidden):
        indexing.request_rebuild(User.objects.create(username="annotator", is_annotator=True))
