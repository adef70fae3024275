import pytest

from search import systems
from search.models import Fragment, SystemVersion
from search.retrieval import SearchFailed, search
from tests.search.corpora import act, load

pytestmark = pytest.mark.usefixtures("store")


def ids(text, **options):
    return [hit.id for hit in search(systems.current(), text, **options)]


def test_a_document_with_many_matching_fragments_counts_once_and_ten_come_back():
    code = "\n".join(f"Статья {n}. Налог\nНалог и налог." for n in range(1, 600))
    load([act("code", code), *(act(f"d{n:02}", "Один налог среди прочих слов.") for n in range(12))])
    assert ids("налог") == ["code", *(f"d{n:02}" for n in range(11, 2, -1))]


def test_codes_survive_unchanged():
    load([act(code, "Отпуск.") for code in ("007", "7", "a.pdf", "a")])
    assert ids("отпуск") == ["a.pdf", "a", "7", "007"]


def test_a_code_or_an_alias_finds_its_document_first():
    editions = [act("112309", "Кража.", aliases=["3-38"]), act("112309", "Уурулук.", "ky")]
    load([*editions, act("2", "См. 112309 и 3-38.")])
    assert ids("3-38") == ids(" 112309 ") == ["112309", "2"]
    assert ids("3-38", k=1) == ["112309"]
    first, second = search(systems.current(), "3-38", language="ky")
    assert first.score > second.score
    assert Fragment.objects.get(pk=first.fragment_id).text == "Уурулук."


def test_an_article_counts_once_across_languages():
    load([act("1", "Статья 205-1. Патент\nТекст."), act("1", "205-1-берене. Патент\nТекст.", "ky")])
    [hit] = search(systems.current(), "патент", by="article")
    assert (hit.id, hit.code, hit.article) == ("1#205-1", "1", "205-1")


def test_only_the_latest_edition_is_searched():
    load([act("1", "Отпуск.", edition="2020-01-01"), act("1", "Пенсия.", edition="2021-01-01")])
    assert (ids("отпуск"), ids("пенсия")) == ([], ["1"])


def test_a_kyrgyz_query_finds_a_russian_act_by_a_shared_word():
    load([act("ru", "Выдача лицензии."), act("ky", "Өргүү берүү.", "ky")])
    assert ids("лицензия кантип алам", language="ky") == ["ru"]
    assert ids("оргуунун", language="ky") == ["ky"]


def test_the_weights_of_a_version_decide_the_order():
    load([act("titled", "Прочее.", title="Отпуск"), act("plain", "Отпуск.")])
    by_title = systems.save(None, "t", "lexical", {"title": 5, "heading": 0, "text": 1})
    assert ids("отпуск") == ["plain", "titled"]
    assert [hit.id for hit in search(by_title, "отпуск")] == ["titled", "plain"]


def test_a_query_is_data_however_odd_or_long():
    load([act("1", "Отпуск.")])
    for text in ('-отпуск AND title:(* "', "отпуск\x00\ud800", "отпуск " + " ".join(map(str, range(5000)))):
        assert ids(text) == ["1"]
    assert ids("*") == ids("") == ids("и в на") == []


@pytest.mark.parametrize("change", [{"kind": "future"}, {"config": {"analyser": 0}}])
def test_a_version_that_this_program_cannot_run_fails(change):
    load([act("1", "Отпуск.")])
    current = systems.current()
    fields = {"system": current.system, "number": 2, "kind": current.kind, "config": current.config}
    with pytest.raises(SearchFailed, match="lexical v2"):
        search(SystemVersion(**fields | change), "отпуск")
