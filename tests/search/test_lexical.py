import json
from datetime import date
from hashlib import sha256

import pytest

from core.errors import Refused
from search import retrieval, systems
from search.ranking import Filters, Question
from tests.search.corpora import act, load, load_files

pytestmark = pytest.mark.usefixtures("store")


def rank(text, version=None, **options):
    return retrieval.rank(version or systems.current(), Question(text, **options))


def ids(*arguments, **options):
    return [match.id for match in rank(*arguments, **options).matches]


def test_an_exact_quantity_code_or_date_beats_the_same_words_apart():
    texts = {
        "a": "Труба 16 мм, 18 штук, ТУ 14-3-1128, A7-2240, до 5 мая 2020 года и 6 июня 2021 года.",
        "b": "Труба 18 мм, 16 штук, ТУ 3-14-1128, A2240-7, до 6 мая 2021 года и 5 июня 2020 года.",
    }
    load([act(code, text) for code, text in texts.items()])
    for query in ("16мм", "ТУ 14-3-1128", "а7-2240", "05.05.2020", "2020-жылдын 5-майы"):
        assert ids(query)[0] == "a", query


def test_a_typo_is_corrected_to_the_corpus_s_word_and_a_known_word_is_not():
    load([act("1", "Алименты."), act("2", "Аргументы и элементы.")])
    assert (ids("алементов"), rank("алементов").terms["typos"]) == (["1"], ["алименты"])
    assert rank("элементы").terms["typos"] == []
    assert ids("алементов", systems.save(None, "strict", "lexical", {"typos": 0})) == []


def test_a_dictionary_adds_legal_terms_that_cannot_outvote_the_query():
    load([act("car", "Автомобиль."), act("long", "Один два три четыре."), act("both", "Угон, розыск.")])
    entries = "тачка => автомобиль\r\nслово => один два три четыре"
    version = systems.save(None, "own", "lexical", {"dictionary_ru": entries})
    ranking = rank("тачку", version)
    assert ([match.id for match in ranking.matches], ranking.terms["dictionary"]) == (["car"], ["автомобиль"])
    assert ids("слово угон розыск", version) == ["both", "long"]
    assert ids("тачку", systems.save(None, "own", "lexical", {"dictionary_ru": ""})) == []


def test_a_bad_dictionary_is_refused_by_line():
    with pytest.raises(Refused, match="Line 3"):
        systems.save(None, "own", "lexical", {"dictionary_ky": "\nа => б\nв"})


def test_a_long_setting_is_described_by_its_hash():
    text = "\n".join(["тачка => автомобиль"] * 200)
    described = systems.save(None, "own", "lexical", {"dictionary_ru": text}).describe()["config"]
    assert described["dictionary_ru"] == {"sha256": sha256(text.encode()).hexdigest(), "lines": 200}


def test_requisites_are_searched_and_filtered_and_law_in_force_wins_a_tie():
    new = act("a", "Отпуск.", type="Указ", authority="Президент", status="Действует", adopted="2020-01-02")
    load([new, act("b", "Отпуск.", type="Закон", status="Утратил силу", adopted="1999-01-02")])
    assert ids("отпуск") == ["a", "b"]
    assert ids("президента") == ids("указы") == ids("отпуск", filters=Filters(authority="Президент")) == ["a"]
    for query in ("отпуск утратившие силу", "отпуск күчүн жоготкон", "1999"):
        assert ids(query)[0] == "b", query
    assert ids("отпуск", filters=Filters(until=date(2000, 1, 1))) == ["b"]
    assert ids("a", filters=Filters(type="Закон")) == []


def test_real_acts_are_found_by_reference_and_by_question_however_kyrgyz_is_typed(shared_data):
    load_files(shared_data / "acts/acts.jsonl.gz")
    assert len(set(ids("налог"))) == 10
    reciprocal_ranks = {"ru": [], "ky": []}
    for line in (shared_data / "acts/questions.jsonl").read_text().splitlines():
        query = json.loads(line)
        text, relevant = query["query"], query["relevant_articles"]
        ranking = rank(text, by="article")
        found = [match.id for match in ranking.matches]
        if query["language"] == "ky":
            assert ids(text.translate(str.maketrans("өүңӨҮҢ", "оунОУН")), by="article") == found
        if query["kind"] == "reference":
            assert (found[0], ids(text)[0]) == (relevant[0], relevant[0].partition("#")[0])
        elif query["kind"] == "question":
            assert ranking.stages["named"] == []
            first = next((1 / n for n, article in enumerate(found, 1) if article in relevant), 0)
            reciprocal_ranks[query["language"]].append(first)
    for language, least in {"ru": 0.68, "ky": 0.62}.items():
        assert sum(reciprocal_ranks[language]) >= least * len(reciprocal_ranks[language])
