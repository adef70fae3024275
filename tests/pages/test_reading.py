import pytest

from search.models import Edition
from tests.search.corpora import act, load

ARTICLES = 60


@pytest.fixture
def code(store):
    """A long act in two languages and two editions, whose articles stand at different positions."""
    filler = "Общие положения применяются всегда. " * 20
    articles = [f"Статья {n}. Правило\n{filler}" for n in range(1, ARTICLES + 1)]
    articles[2] += "Отпуска даются ежегодно."
    articles[-1] += "Straße. Отпуск и  ещё отпуск."
    kyrgyz = "Кириш сөз.\n" + "\n".join(f"{n}-берене. Эреже\nЖайыт үчүн төлөм." for n in range(1, 6))
    load(
        [
            act("1", "\n".join(articles), edition="2024-01-01"),
            act("1", "Статья 1. Правило\nПрежний текст.", edition="2020-01-01"),
            act("1", kyrgyz, "ky"),
        ]
    )
    return Edition.objects.get(language="ru", is_latest=True)


def part(browser, edition, name, **wanted):
    return browser.post(f"/editions/{edition.pk}/{name}/", **wanted)


def positions(page):
    return [int(position) for position in page.attribute("data-position")]


def test_a_link_opens_a_long_act_at_its_article_and_sends_only_what_is_near(engineer, code):
    page = engineer.open(f"/read/{code.fragments.get(position=30).pk}/")
    near = positions(page)
    assert (page.attribute("data-start"), page.attribute("data-length")) == (["30"], [str(ARTICLES)])
    assert near == list(range(near[0], near[-1] + 1))
    assert 20 < near[0] < 30 < near[-1] < 45


def test_windows_cover_the_act_in_both_directions_with_no_gap_or_repeat(owner, code):
    seen = positions(part(owner, code, "around", position=30))
    while more := positions(part(owner, code, "onward", position=seen[-1] + 1)):
        seen += more
    while more := positions(part(owner, code, "before", position=seen[0])):
        seen[:0] = more
    assert seen == list(range(ARTICLES))


def test_matches_count_word_forms_over_the_whole_act_as_the_text_marks_them(owner, code):
    assert part(owner, code, "matches", terms="отпуском").json() == {"matches": [[2, 1], [59, 2]]}
    assert part(owner, code, "onward", position=59, terms="отпуском").html.count("<mark>") == 2


def test_find_takes_any_part_of_the_text_whatever_its_case_and_spacing(owner, code):
    wanted = {"terms": "правило", "find": "ПУСК И ЕЩЕ"}
    assert part(owner, code, "matches", **wanted).json() == {"matches": [[59, 1]]}
    assert "От<mark>пуск и" in part(owner, code, "onward", position=59, **wanted).html
    assert part(owner, code, "matches", find=".*").json() == {"matches": []}


def test_find_takes_russian_letters_for_kyrgyz_ones(owner, code):
    kyrgyz = Edition.objects.get(language="ky")
    assert "<mark>үчүн төлөм</mark>" in part(owner, kyrgyz, "around", find="учун толом").html


def test_another_language_opens_at_the_same_article_or_else_at_its_start(owner, code):
    kyrgyz = Edition.objects.get(language="ky")
    assert str(kyrgyz.pk) in part(owner, code, "reader").attribute("value")
    starts = [
        part(owner, kyrgyz, "reader", article=article).attribute("data-start") for article in ("3", "50")
    ]
    assert starts == [["3"], ["0"]]


def test_an_earlier_edition_can_be_read_and_is_marked_as_such(owner, code):
    page = part(owner, Edition.objects.get(is_latest=False), "reader", article="1")
    assert "Прежний текст." in page.text
    assert "edition of 01.01.2020 (earlier)" in page.text


def test_the_outline_leads_to_every_article(owner, code):
    assert part(owner, code, "outline").attribute("data-to") == [str(n) for n in range(ARTICLES)]
    assert part(owner, code, "index").status == 404
