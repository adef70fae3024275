import io
import subprocess
import sys

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from core import jobs
from core.errors import Refused
from core.models import AuditEvent, Job
from search import indexing, systems, uploads
from search.errors import SearchFailed
from search.models import Embedding, VectorIndex
from search.neural import building, loading, stores
from tests.search.corpora import act, load, write
from tests.search.neural.conftest import ACTS, THEFT, embed, found


def pooling():
    return [version.system.name for version in systems.active()]


@pytest.fixture
def windows_embedded(neural, monkeypatch):
    encoder, seen = loading.encoder(loading.ENCODER), []
    passages = encoder.passages
    monkeypatch.setattr(encoder, "passages", lambda texts: seen.extend(texts) or passages(texts))
    return seen


@pytest.mark.parametrize("system", ["dense", "hybrid"])
def test_without_the_extra_a_search_says_what_to_install(store, system):
    with pytest.raises(SearchFailed, match="make neural"):
        found(system, "отпуск")


def test_nothing_imports_torch_before_a_model_is_needed():
    code = "import django, sys; django.setup(); import config.urls, search.jobs, search.kinds.hybrid"
    assert (
        subprocess.check_output([sys.executable, "-c", f"{code}; print('torch' in sys.modules)"])
        == b"False\n"
    )


def test_the_command_embeds_unless_it_is_told_not_to(store, neural, tmp_path):
    path, output = write(tmp_path / "acts.jsonl", ACTS), io.StringIO()
    call_command("import_corpus", path, "--lexical-only", stdout=output)
    with pytest.raises(SearchFailed, match=r"not been embedded.*import_corpus"):
        found("hybrid", "отпуск")
    assert pooling() == ["lexical"]
    call_command("import_corpus", path, stdout=output)
    assert found("dense", "отдых сотрудника", k=1) == ["labour"]


def test_an_upload_and_a_rebuild_both_give_vectors(people, neural, tmp_path):
    with jobs.inline():
        uploads.receive(people.engineer, ContentFile(write(tmp_path / "a", ACTS).read_bytes(), "acts.jsonl"))
        job, first = Job.objects.get(kind="embed"), VectorIndex.objects.get()
        assert (job.state, job.done, job.total) == ("done", 4, 4)
        indexing.request_rebuild(people.engineer)
    assert VectorIndex.objects.get() != first
    assert not stores.configured().holds(first)


def test_importing_again_embeds_only_what_changed(embedded, windows_embedded):
    load(
        [act("crime", f"{THEFT.replace('2', '5')}\nСтатья 6. Взятка\nПолучение денег.", edition="2026-01-01")]
    )
    embed()
    assert windows_embedded
    assert all(window.startswith("Взятка") for window in windows_embedded)
    assert found("dense", "хищение имущества", by="article", k=1) == ["crime#5"]


def test_an_interrupted_build_shows_nothing_and_resumes(store, windows_embedded, monkeypatch):
    def interrupt(done, total):
        raise KeyboardInterrupt

    load(ACTS)
    monkeypatch.setattr(building, "PAGE", 2)
    with pytest.raises(KeyboardInterrupt):
        building.build(interrupt, force=False)
    assert Embedding.objects.count() == 2
    with pytest.raises(SearchFailed, match="not been embedded"):
        found("dense", "отпуск")
    embed()
    assert len(windows_embedded) == len(set(windows_embedded))
    assert (VectorIndex.objects.count(), len(found("dense", "отпуск"))) == (1, 3)


def test_lost_vectors_are_a_failure_that_the_next_build_mends(embedded):
    stores.configured().drop(VectorIndex.objects.get())
    with pytest.raises(SearchFailed, match=r"missing.*Rebuild"):
        found("dense", "отпуск")
    embed()
    assert found("dense", "отпуск", k=1) == ["labour"]


def test_vectors_of_other_weights_are_never_searched(embedded):
    VectorIndex.objects.update(encoder="0" * 64)
    with pytest.raises(SearchFailed, match="model has changed"):
        found("dense", "отпуск")
    embed()
    assert found("dense", "отпуск", k=1) == ["labour"]


def test_hybrid_joins_the_pools_once_and_not_as_a_persons_change(store, neural):
    start = timezone.now()
    load(ACTS)
    embed()
    assert (pooling(), systems.current().system.name) == (["dense", "hybrid", "lexical"], "lexical")
    assert AuditEvent.objects.filter(action="system.enlisted").count() == 2
    assert systems.changes_since(start) == []
    systems.set_active(None, systems.named("hybrid").system, False)
    embed(force=True)
    assert pooling() == ["dense", "lexical"]


def test_a_pool_gets_an_act_that_shares_no_word_with_the_query(people, neural):
    load(ACTS)
    embed()
    slot = people.new_set(pool_depth=1).slots.get(language="ru")
    assert found("lexical", "staff vacation") == []
    with jobs.inline():
        query = people.lock(slot, "staff vacation")
    assert "labour" in query.candidates.values_list("code", flat=True)


def test_a_new_model_is_built_on_saving_and_a_bad_one_harms_no_other(store, neural, tmp_path):
    load(ACTS)
    with jobs.inline():
        systems.save(None, "mine", "dense", {"encoder": str(tmp_path)})
    assert f"The model {tmp_path} could not be loaded" in Job.objects.get(kind="embed").error
    assert pooling() == ["dense", "hybrid", "lexical"]


@pytest.mark.server_only
def test_postgresql_searches_its_hnsw_index_unless_the_run_is_measured(embedded):
    scans = "SELECT idx_scan FROM pg_stat_xact_user_tables WHERE relname = %s"
    with transaction.atomic(), connection.cursor() as cursor:
        for exact, expected in ((True, 0), (False, 1)):
            assert found("dense", "отпуск работника", k=1, exact=exact) == ["labour"]
            cursor.execute(scans, [VectorIndex.objects.get().name])
            assert cursor.fetchone() == (expected,)


@pytest.mark.server_only
def test_postgresql_without_pgvector_still_searches_by_words_and_says_what_to_install(
    store, neural, tmp_path
):
    with connection.cursor() as cursor:
        cursor.execute("DROP EXTENSION IF EXISTS vector")
        cursor.execute(f"SET extension_control_path = '{tmp_path}'")
        try:
            with pytest.raises(Refused, match="Install pgvector"):
                call_command("import_corpus", write(tmp_path / "acts.jsonl", ACTS))
        finally:
            cursor.execute("RESET extension_control_path")
    assert (found("lexical", "отпуск"), pooling()) == (["labour"], ["lexical"])
