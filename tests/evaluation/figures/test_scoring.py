import pytest

from evaluation.figures import scoring
from evaluation.figures.measures import STANDARD
from evaluation.figures.scoring import Labelled


def scored(grades, ranking, aliases=None, missing=()):
    queries = [Labelled("ru-01", "ru", "отпуск", grades)]
    return scoring.report(queries, {"ru-01": ranking}, STANDARD, aliases or {}, missing)


def test_the_overall_mean_is_over_queries_and_not_over_languages():
    rankings = {"ru-01": ["a"], "ru-02": ["b", "a"], "ky-01": []}
    queries = [Labelled(slot, slot[:2], slot, {"a": 1}) for slot in rankings]
    report = scoring.report(queries, rankings, STANDARD, {}, ())
    assert [query["measures"]["RR@10"] for query in report["queries"]] == [1, 0.5, 0]
    assert {language: means["RR@10"] for language, means in report["by_language"].items()} == {
        "ru": 0.75,
        "ky": 0,
    }
    assert report["overall"]["RR@10"] == 0.5


def test_a_relevant_document_that_was_not_returned_lowers_recall():
    assert scored({"a": 1, "b": 1}, ["a"])["overall"]["R@10"] == 0.5


@pytest.mark.parametrize(("judged", "found"), [("3-38", "112309"), ("112309", "3-38"), ("3-38", "3-38")])
def test_an_alias_counts_as_its_document_on_either_side(judged, found):
    [query] = scored({judged: 1}, [found], {"3-38": "112309"})["queries"]
    assert (query["relevant"], query["ranking"], query["measures"]["R@10"]) == (["112309"], ["112309"], 1)


def test_a_document_returned_under_two_codes_takes_one_rank():
    [query] = scored({"4": 1}, ["3-38", "112309", "4"], {"3-38": "112309"})["queries"]
    assert (query["ranking"], query["measures"]["RR@10"]) == (["112309", "4"], 0.5)


@pytest.mark.parametrize("grades", [(1, 0), (0, 1), (1, 1)])
def test_a_document_judged_under_two_codes_is_relevant_once_if_either_is(grades):
    report = scored(dict(zip(["3-38", "112309"], grades, strict=True)), ["112309"], {"3-38": "112309"})
    assert (report["queries"][0]["relevant"], report["overall"]["R@10"]) == (["112309"], 1)


def test_unknown_codes_stay_verbatim_are_misses_and_are_reported_if_relevant():
    report = scored({"007": 1, "a.pdf": 1, "x": 0}, ["7", "a"], missing={"007", "a.pdf", "x"})
    assert report["missing_codes"] == report["queries"][0]["missing_codes"] == ["007", "a.pdf"]
    assert report["overall"]["R@10"] == 0


def test_each_group_has_an_interval_unless_it_has_one_query():
    kinds = {"ru-01": "topic", "ru-02": "topic", "ky-01": "authority", "ky-02": ""}
    queries = [Labelled(slot, slot[:2], slot, {"a": 1}, kind) for slot, kind in kinds.items()]
    report = scoring.report(queries, dict.fromkeys(kinds, ("a",)) | {"ru-02": []}, ["R@10"], {}, ())
    assert report["by_kind"] == {"topic": {"R@10": 0.5}, "authority": {"R@10": 1}}
    low, high = report["intervals"]["overall"]["R@10"]
    assert 0 < low < 0.75 < high < 1
    assert report["intervals"]["by_language"].keys() == {"ru", "ky"}
    assert report["intervals"]["by_kind"]["authority"] == {"R@10": None}


def test_a_query_whose_relevant_documents_overflow_the_cut_is_flagged():
    assert scored(dict.fromkeys("abcdefghijk", 1), ["a"])["queries"][0]["capped"] == ["R@10"]
