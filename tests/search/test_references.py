import pytest

from search import retrieval, systems
from search.ranking import Filters, Question
from tests.search.corpora import act, load

FOREST, AIR = "Лесной кодекс Кыргызской Республики", "Воздушный кодекс Кыргызской Республики"
RU = "Статья 1. Цели\nОбщее.\nСтатья 7. Рубка\nШтраф за рубку.\nСтатья 7-1. Пожар\nТушение."
KY = "1-берене. Максат\nЖалпы.\n7-берене. Кыюу\nАйып."
OLD = {"type": "Кодекс", "number": "66", "adopted": "1999-07-08", "status": "Утратил силу"}
LAW = {"type": "Закон", "number": "12", "adopted": "2010-03-04"}


@pytest.fixture(autouse=True)
def _acts(store):
    load(
        [
            act("old", RU, title=FOREST, **OLD),
            act("old", KY, "ky", title="Кыргыз Республикасынын Токой кодекси", **OLD),
            act("new", RU, title=FOREST, type="Кодекс", status="Действует", aliases=["3-90"]),
            act("air1", RU, title=f"{AIR}. Часть I", type="Кодекс"),
            act("air2", "Статья 300. Полёты\nШтраф за рубку.", title=f"{AIR}. Часть II", type="Кодекс"),
            act("law", RU, title="Об охране горных пастбищ", **LAW),
        ]
    )


def rank(text, **options):
    return retrieval.rank(systems.current(), Question(text, **{"by": "article", **options}))


def check(expected, **options):
    pinned = {
        text: " ".join(match.id for match in rank(text, **options).stages["named"]) for text in expected
    }
    assert pinned == expected


def test_an_article_is_found_by_any_name_of_its_act_in_any_order():
    spellings = [
        "ст. 7 ЛК КР",
        "лк 7",
        "7 статья лесного кодекса",
        "п. 3 ч. 1 ст.7 кодекс лесной",
        "3-90 ст 7",
    ]
    check(dict.fromkeys([*spellings, "new#7", "что говорит статья № 7 ЛК о рубке"], "new#7"))
    check({"ЛК ст. 7¹": "new#7-1", "ст 7 закона о пастбищах": "law#7", "ВК 300": "air2#300"})
    check({"ВК часть 2 ст. 7": "air1#7"})
    check({"ВК ст. 300": "air2"}, by="document")


def test_an_act_is_found_by_name_number_or_date():
    spellings = [
        "закон № 12 от 4 марта 2010 года",
        "2010-жылдын 4-мартындагы № 12 мыйзамы",
        "№12",
        "закон 12",
    ]
    check(
        dict.fromkeys([*spellings, "Об охране горных пастбищ", "закон от 04.03.2010"], "law"), by="document"
    )
    check({"воздушный кодекс": "air1 air2", "ВК часть вторая": "air2", "указ № 12": ""}, by="document")


def test_the_act_in_force_wins_unless_the_query_says_otherwise():
    check({"Токой кодексинин 7-беренеси": "new#7"})
    spellings = ["ЛК 1999 ст 7", "ст 7 ЛК № 66", "ст 7 ЛК от 08.07.1999", "утративший силу ЛК ст 7"]
    check(dict.fromkeys([*spellings, "эски токой кодекси 7-берене"], "old#7"))
    check({"ст 7 ЛК": "old#7"}, filters=Filters(status="Утратил силу"))


def test_a_mere_mention_pins_nothing_and_favours_the_act():
    mentions = ["штраф 7 сомов по лесному кодексу", "школа № 12 рубка", "статья 7", "ст 99 ЛК", "ст 7 ЛК РФ"]
    check(dict.fromkeys([*mentions, "статья 7 закона о введении в действие лесного кодекса"], ""))
    assert rank("штраф за рубку по ЛК").matches[0].id == "new#7"
    assert rank("рубка по закону об охране горных пастбищ").matches[0].id == "law#7"
