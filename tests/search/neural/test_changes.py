import pytest

from search import retrieval, systems
from search.errors import SearchFailed
from search.models import VectorIndex
from search.neural import building, embeddings, pgvector
from search.ranking import Filters
from tests.search.corpora import act, load
from tests.search.neural.conftest import ACTS, LEAVE, THEFT, embed, found

BRIBE = "Статья 7. Взятка\nПолучение денег чиновником."


@pytest.fixture(autouse=True)
def a_few_fragments_are_a_small_change(monkeypatch):
    monkeypatch.setattr(building, "WEAR", 2)


def everything(**options):
    hits = retrieval.search(systems.named("dense"), "наказание", by="article", k=50, **options)
    return [(hit.id, hit.score) for hit in hits]


def test_a_small_change_reads_only_its_own_acts_and_ranks_as_a_new_index_would(embedded, monkeypatch):
    first, read, complete = VectorIndex.objects.get(), set(), embeddings.complete
    monkeypatch.setattr(
        embeddings, "complete", lambda encoder, passages: read.update(passages) or complete(encoder, passages)
    )
    for change in (
        [act("crime", f"{THEFT}\n{BRIBE}", edition="2026-01-01")],
        [act("crime", BRIBE, edition="2026-02-01"), act("new", THEFT)],
        [act("new", THEFT, status="Утратил силу")],
    ):
        load(change)
        embed()
    assert VectorIndex.objects.get() == first
    assert {passage.label for passage in read} == {"Кража", "Взятка"}
    followed = everything(exact=True)
    assert {unit for unit, _ in followed} == {"labour#1", "pasture#1", "crime#7", "new#2"}
    embed(force=True)
    assert everything(exact=True) == followed


def test_a_change_that_is_cut_short_shows_nothing_and_the_next_job_makes_it(embedded, monkeypatch):
    def die(index, corpus):
        raise KeyboardInterrupt

    load([act("labour", LEAVE, status="Утратил силу"), act("new", BRIBE)])
    before = everything()
    with monkeypatch.context() as patch:
        patch.setattr(building, "_publish", die)
        with pytest.raises(KeyboardInterrupt):
            building.build(lambda done, total: None, force=False)
    assert everything() == before
    load([act("newer", THEFT)])
    embed()
    followed = everything(exact=True)
    embed(force=True)
    assert (len(followed), everything(exact=True)) == (6, followed)


def test_an_import_during_a_job_leaves_the_vectors_behind_until_the_next(embedded):
    load([act("new", BRIBE)])
    building.build(lambda done, total: load([act("newer", THEFT)]), force=False)
    with pytest.raises(SearchFailed, match="corpus has changed"):
        everything(exact=True)
    embed()
    assert {"new#7", "newer#2"} <= dict(everything(exact=True)).keys()


def test_an_index_that_many_changes_have_worn_is_built_anew(embedded, monkeypatch):
    monkeypatch.setattr(building, "WEAR", 0.3)
    names = [VectorIndex.objects.get().name]
    for day in (1, 2):
        load([act("labour", LEAVE, edition=f"2026-01-0{day}")])
        embed()
        names.append(VectorIndex.objects.get().name)
    assert names[0] == names[1] != names[2]


def test_an_index_of_many_tables_or_blocks_is_searched_and_changed_as_one(store, neural, monkeypatch):
    monkeypatch.setattr(building, "PAGE", 1)
    monkeypatch.setattr(pgvector, "LINKS", pgvector.BUILD_MEMORY // 2)
    monkeypatch.setattr("search.neural.arrays.BLOCK", 2)
    monkeypatch.setattr("search.neural.arrays.FEW", 0)
    load(ACTS)
    embed()
    load([act("crime", BRIBE, edition="2026-01-01")])
    embed()
    for exact in (False, True):
        assert found("dense", "подкуп чиновника", by="article", k=1, exact=exact) == ["crime#7"]
        assert dict(everything(exact=exact)).keys() == {"labour#1", "pasture#1", "crime#7"}
        assert found("dense", "подкуп", filters=Filters(type="Закон"), exact=exact) == ["pasture"]
