"""Updates of the index. Corpora here are far smaller than those that get them, so the bound is lifted."""

import pytest

from core import jobs
from search import building, corpus, engines, indexing, requisites, systems
from search.models import ActName, Corpus, Fragment, LexicalIndex
from search.retrieval import SearchFailed, search
from tests.search.corpora import act, load, write

pytestmark = pytest.mark.usefixtures("store")

ACTS = [act(str(n), f"Ежегодный отпуск{' работника' * n}.", type="Закон") for n in range(1, 21)]
QUERIES = ["отпуск работника", "пасека", "пчеловотство", "закон о пчелах", "закон № 7", "бал"]
BEES = act("1", "Пасека и пчеловодство.", title="О пчелах", number="7", status="Действует")


@pytest.fixture(autouse=True)
def loaded(store, monkeypatch):
    load(ACTS)
    monkeypatch.setattr(building, "SMALL", 10)


def found(text, **options):
    return [hit.id for hit in search(systems.current(), text, k=30, **options)]


def scored():
    return [[(hit.id, pytest.approx(hit.score)) for hit in search(systems.current(), q)] for q in QUERIES]


def rebuild():
    with jobs.inline():
        indexing.request_rebuild(None)
    assert LexicalIndex.objects.get().depth == 0


def store_only(tmp_path, records):
    source = write(tmp_path / "acts", records)
    corpus.store(None, lambda problems: corpus.files.read([source], {}, problems), corpus.Summary())


def test_an_update_finds_what_a_fresh_index_does_by_text_typo_name_and_requisite():
    load([BEES, act("new", "Бал жана аарылар.", "ky", type="Указ")])
    load([act("2", "Отпуск на пасеке.")])
    assert (LexicalIndex.live().depth, indexing.state().complete) == (2, True)
    assert "1" not in found("ежегодный")
    assert found("пчеловотство") == found("закон № 7")[:1] == ["1"]
    assert requisites.values("type") == ["Закон", "Указ"]
    updated = [sorted(found(query)) for query in QUERIES]
    names = sorted(ActName.objects.values_list("document", "key", "kind", "language"))
    rebuild()
    assert updated == [sorted(found(query)) for query in QUERIES]
    assert names == sorted(ActName.objects.values_list("document", "key", "kind", "language"))


def test_an_update_has_a_fingerprint_of_its_own_and_a_fresh_index_its_corpus_s():
    first, scores = indexing.state(), scored()
    seen = {first.index_fingerprint}
    for _round in range(2):
        load([act("1", "Пасека.")])
        load(ACTS)
        assert indexing.state().corpus_fingerprint == first.corpus_fingerprint
        assert scored() != scores
        seen.add(indexing.state().index_fingerprint)
    assert len(seen) == 3
    rebuild()  # in other processes, while the first was made in this one
    assert (indexing.state(), scored()) == (first, scores)


@pytest.mark.parametrize("last_step", ["search.name_table.Waiting.store", "search.building._publish"])
def test_an_update_that_is_killed_changes_no_score_and_the_next_import_mends_it(
    tmp_path, monkeypatch, last_step
):
    def killed(*arguments):
        raise KeyboardInterrupt

    load([act("2", "Отпуск на пасеке.")])
    before = scored()
    store_only(tmp_path, [act("3", "Пасека.")])
    with monkeypatch.context() as patched:
        patched.setattr(last_step, killed)
        with pytest.raises(KeyboardInterrupt):
            building.build(lambda done, total: None, force=False)
    assert (scored(), indexing.state().complete) == (before, False)
    left = LexicalIndex.objects.get(depth=2).name
    load([BEES])
    assert (sorted(found("пасека")), indexing.state().complete) == (["1", "2", "3"], True)
    with pytest.raises(SearchFailed):
        engines.configured().count(left)


def test_updates_do_not_pile_up_and_a_large_change_gets_a_fresh_index(monkeypatch):
    monkeypatch.setattr(building, "MAX_DEPTH", 2)
    depths = []
    for number in range(1, 6):
        load([act(str(number), "Пасека.")])
        depths.append(LexicalIndex.live().depth)
        assert len(found("пасека")) == number
        assert Corpus.read().fragments == Fragment.objects.filter(edition__is_latest=True).count()
        assert LexicalIndex.objects.count() <= 2
    assert depths == [1, 2, 1, 2, 0]


def test_a_damaged_index_is_not_updated():
    engines.configured().drop(LexicalIndex.live().name)
    load([BEES])
    assert (LexicalIndex.live().depth, found("пасека")) == (0, ["1"])
