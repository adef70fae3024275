import pytest

from annotation import twins
from tests.search.corpora import act, load
from tests.store import drop_indexes


@pytest.fixture
def spare(people):
    """An open slot in a set that asks, in Russian, about leave and about taxis."""
    load(
        [
            act("1", "Статья 1. Отпуск\nОтпуск длится 28 дней.\nСтатья 2. Такси\nДля такси нужна лицензия."),
            act("1", "1-берене. Өргүү\nӨргүү 28 күн.\n2-берене. Жүргүнчү\nУруксат кагаз керек.", "ky"),
            act("2", "1-берене. Жайыт\nЖайыт үчүн төлөм алынат.", "ky"),
        ]
    )
    slots = list(people.new_set(quotas={"ru": 3, "ky": 1}).slots.all())
    people.draft(slots[0], "сколько дней длится отпуск")
    people.draft(slots[1], "лицензия для такси")
    return {"ru": slots[2], "ky": slots[3]}


def found(slot, wording):
    likeness = twins.measure(slot, wording, "")
    return [query.slot.code for query in twins.find(slot, wording, "", likeness)]


def test_a_translation_is_a_twin_through_the_article_that_it_leads_to(spare):
    assert found(spare["ky"], "өргүү канча күн") == ["ru-01"]


def test_the_same_need_in_other_words_is_a_twin(spare):
    assert found(spare["ru"], "хочу работать водителем такси по вечерам") == ["ru-02"]


def test_a_need_that_leads_elsewhere_is_no_twin(spare):
    assert found(spare["ky"], "жайыт төлөмү") == []


def test_needs_are_still_compared_by_their_words_while_search_is_down(spare):
    drop_indexes()
    assert found(spare["ru"], "такси: лицензии") == ["ru-02"]
