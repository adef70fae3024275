from itertools import pairwise

import pytest

from search import retrieval, systems
from search.errors import SearchFailed
from search.neural import pgvector
from search.ranking import Filters, Question
from tests.search.corpora import act, load
from tests.search.neural.conftest import ACTS, LEAVE, embed, found


def test_a_need_is_found_with_no_word_in_common(embedded):
    assert found("lexical", "Theft of property") == []
    for system in ("dense", "hybrid"):
        assert found(system, "Theft of property", by="article")[0] == "crime#2"


def test_the_end_of_a_long_article_is_searched(store, neural):
    filler = "\n".join(f"{n}. Ведомство ведет учет бланков и сдает отчет." for n in range(70))
    end = "Пчеловод размещает ульи вдали от школ и собирает мед."
    load([*ACTS, act("long", f"Статья 1. Прочее\n{filler}\n{end}"), act("short", filler[:300])])
    embed()
    for system in ("dense", "hybrid"):
        assert found(system, "где можно поставить пасеку с пчелами")[0] == "long"


def test_one_acts_many_windows_do_not_crowd_out_other_acts(store, neural, monkeypatch):
    monkeypatch.setattr(pgvector, "DEPTHS", (5,))
    load([*ACTS, act("many", "\n".join(f"Статья {n}. Налог\nНалог в {n} сомов." for n in range(1, 30)))])
    embed()
    for exact in (False, True):
        documents = found("dense", "Налог", k=3, exact=exact)
        assert (documents[0], len(set(documents))) == ("many", 3)


def test_filters_hold_at_every_stage(embedded):
    for system in ("dense", "hybrid"):
        assert found(system, "отпуск", filters=Filters(type="Закон")) == ["pasture"]
        assert found(system, "отпуск", filters=Filters(type="Указ")) == []


def test_vectors_that_are_behind_fill_pools_but_serve_no_measured_run(embedded):
    load([act("crime", "Статья 7. Взятка\nПолучение денег чиновником.", edition="2026-01-01")])
    articles = found("hybrid", "взятка или кража", by="article")
    assert (articles[0], "crime#2" in articles) == ("crime#7", False)
    with pytest.raises(SearchFailed, match="corpus has changed"):
        found("hybrid", "взятка", exact=True)


def test_scores_fall_strictly_past_the_short_list_and_the_top_is_the_same_for_any_k(embedded):
    version = systems.save(None, "short", "hybrid", {"short_list": 2})
    ranking = retrieval.rank(version, Question("наказание за кражу", k=500, by="article"))
    assert list(ranking.stages) == ["named", "lexical", "dense", "fused", "reranked"]
    assert (len(ranking.matches), len(ranking.stages["reranked"])) == (4, 2)
    assert all(before.score > after.score for before, after in pairwise(ranking.matches))
    assert (
        retrieval.rank(version, Question("наказание за кражу", k=2, by="article")).matches
        == ranking.matches[:2]
    )


def test_what_the_query_names_goes_first(embedded):
    assert found("hybrid", "pasture")[0] == "pasture"


@pytest.mark.parametrize("repealed", ["1", "2"])
def test_law_in_force_wins_a_tie(store, neural, repealed):
    load([act(code, LEAVE, status="Утратил силу" if code == repealed else "Действует") for code in "12"])
    embed()
    for system in ("dense", "hybrid"):
        assert found(system, "сколько дней отпуска")[1] == repealed


def test_odd_queries_do_not_fail(embedded):
    assert found("hybrid", " ?! ") == []
    assert found("hybrid", "отпуск \0\ud800 " * 2000)[0] == "labour"


def test_equal_texts_rank_in_the_order_of_their_import(store, neural):
    load([act(code, LEAVE) for code in "1234567"])
    embed()
    for text in ("отпуск", "сколько дней отдыха", "кража"):
        assert found("dense", text, exact=True) == list("1234567")
