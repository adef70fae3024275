import gzip
import json

import pytest

from annotation.personal_data import find

PERSONAL = {
    "pin": ["мой ПИН 20101199001234", "2 0101 1990 01234", "ИНН: 0123 4567 8901 23", "2010119\u200b9001234"],
    "phone": [
        "0555123456",
        "тел-0555123456",
        "0555 12-34-56",
        "0555 12.34.56",
        "0 (312) 62 53 85",
        "(0312) 625385",
        "+996 555 123 456",
        "996555123456",
        "статья 5 996 555 123 456",
        "8 (916) 123-45-67",
    ],
    "email": ["пишите на a.b+c@example.org", "почта@пример.кг"],
    "passport": ["AN1234567", "АН 1234567", "ID № 1234567", "паспорт 123456789"],
}
HARMLESS = [
    "112309 3-38 007 a.pdf",
    "https://cbd.minjust.gov.kg/230021083/edition/1234567890/ru",
    "от 01.02.2021 № 127",
    "с 05.03.21-05.04.21",
    "01.02.2021 - 03.04.2022",
    "2021-05-05 2022-06-06",
    "штраф 500 000 000 сомов",
    "170000000 сомдон кем эмес",
    "статьи 205, 206, 207, 208",
    "ст. 205 206 207",
    "205 206 207-беренелер",
    "2710 19 110 0 - 2710 19 150 0",
    "как заменить паспорт в 2024 году",
]


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in PERSONAL for text in PERSONAL[kind]])
def test_personal_data_is_found_however_it_is_spaced(kind, text):
    assert [(found.kind, found.certain) for found in find(text)] == [(kind, True)]


@pytest.mark.parametrize("text", HARMLESS)
def test_codes_links_dates_amounts_and_article_lists_raise_no_alarm(text):
    assert list(find(text)) == []


@pytest.mark.parametrize("text", ["555123456", "555 12 34 56", "счёт 1234567890123456"])
def test_ambiguous_digits_are_not_certain(text):
    assert [found.certain for found in find(text)] == [False]


def test_nothing_in_the_real_acts_or_questions_is_taken_for_personal_data(shared_data):
    with gzip.open(shared_data / "acts/acts.jsonl.gz", "rt") as acts:
        texts = [json.loads(line)["text"] for line in acts]
    assert [found for text in texts for found in find(text) if found.certain] == []
    questions = (shared_data / "acts/questions.jsonl").read_text().splitlines()
    assert [found for line in questions for found in find(json.loads(line)["query"])] == []
