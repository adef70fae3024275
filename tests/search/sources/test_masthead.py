import pytest

from search.sources import masthead

LAW = "ЗАКОН КЫРГЫЗСКОЙ РЕСПУБЛИКИ\nот 3 мая 2010 года № 7\nО пасеках\n"


def test_the_act_s_own_requisites_are_told_from_those_of_the_acts_that_it_names():
    notice = "Внимание!\nИзменения внесены Законом КР\nот 1 июня 2020 года № 9\nвступают в силу позже.\n"
    amended = "(В редакции Законов КР от 2 марта 2015 года № 1,\n9 июля 2012 года № 2, 1 мая 2912 года № 3)"
    assert masthead.read(notice + LAW + amended) == {
        "type": "Закон",
        "title": "О пасеках",
        "number": "7",
        "adopted": "2010-05-03",
        "edition": "2015-03-02",
    }


@pytest.mark.parametrize(
    ("text", "kind", "title"),
    [
        (
            "ЛЕСНОЙ КОДЕКС\nКЫРГЫЗСКОЙ РЕСПУБЛИКИ от 3 мая 2010 года N 7",
            "Кодекс",
            "Лесной кодекс Кыргызской Республики",
        ),
        ("ЛЕСНОЙ КОДЕКС от 3 мая 2010 года № 7\nОБЩАЯ ЧАСТЬ", "Кодекс", "Лесной кодекс"),
        ("ӨКМӨТТҮН ТОКТОМУ\n2010-жылдын 3-майы № 7\nТокой жөнүндө", "Постановление", "Токой жөнүндө"),
        ("УКАЗ ПРЕЗИДЕНТА\nг.Бишкек, от 3 мая 2010 года УП № 7\nОб охоте", "Указ", "Об охоте"),
    ],
)
def test_a_name_is_read_in_either_language(text, kind, title):
    dates = {"adopted": "2010-05-03", "edition": "2010-05-03"}
    assert masthead.read(text) == {"type": kind, "title": title, "number": "7", **dates}


@pytest.mark.parametrize(
    ("text", "repealed"),
    [
        (f"УТРАТИЛ СИЛУ\nв соответствии с Законом КР от 1 июня 2020 года № 9\n{LAW}", True),
        (f"{LAW}(Утратил силу Законом КР от 1 июня 2020 года № 9)", True),
        (f"Внимание! Пункт 2 утратил силу.\n{LAW}", False),
        (f"{LAW}Статья 1.\n(Утратила силу)", False),
        ("ЛЕСНОЙ КОДЕКС\nГлава 1\n(Утратила силу)", False),
    ],
)
def test_only_a_notice_about_the_whole_act_repeals_it(text, repealed):
    assert ("status" in masthead.read(text)) is repealed


def test_a_text_with_no_name_states_nothing():
    assert masthead.read("Настоящий Закон определяет порядок.\nСтатья 1. Закон") == {}
