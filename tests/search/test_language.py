import json

import pytest

from search.language import detect


def test_a_sentence_shows_its_language():
    assert detect("сколько дней отпуска положено работнику", ["ru", "ky"]) == "ru"
    assert detect("кызматкерге канча кун оргуу берилет", ["ru", "ky"]) == "ky"


@pytest.mark.parametrize("text", ["", "112309", "№ 127", "how many days of leave does a worker get"])
def test_a_text_in_none_of_the_languages_gives_no_answer(text):
    assert detect(text, ["ru", "ky"]) is None


def test_a_language_that_the_model_lacks_gives_no_answer():
    assert detect("сколько дней отпуска положено работнику", ["ru", "qqq"]) is None


@pytest.mark.parametrize("letters", ["өүң", "оун"])
def test_real_queries_are_mostly_told_and_never_wrongly(shared_data, letters):
    queries = [json.loads(line) for line in (shared_data / "acts/questions.jsonl").read_text().splitlines()]
    typed = str.maketrans("өүң", letters)
    answers = [(detect(q["query"].lower().translate(typed), ["ru", "ky"]), q["language"]) for q in queries]
    assert all(answer in (language, None) for answer, language in answers)
    assert sum(answer is None for answer, _ in answers) < len(answers) / 8
