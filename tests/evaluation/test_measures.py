import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation import measures

CODES = st.integers(0, 24).map(str)


def measured(ranking, grades):
    return measures.values(ranking, grades, ["R@10", "RR@10", "Judged@10"])


def trec_eval(ranking, grades, measure):
    run = {"q": {code: -float(rank) for rank, code in enumerate(ranking)}}
    return pytrec_eval.RelevanceEvaluator({"q": grades}, {measure}).evaluate(run)["q"][measure]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(CODES, unique=True, min_size=1), st.dictionaries(CODES, st.integers(0, 2), min_size=1))
def test_every_measure_equals_trec_evals(ranking, grades):
    top = ranking[:10]
    assert measured(ranking, grades) == pytest.approx(
        {
            "R@10": trec_eval(ranking, grades, "recall_10"),
            "RR@10": trec_eval(top, grades, "recip_rank"),
            "Judged@10": trec_eval(top, dict.fromkeys(grades, 1), "set_P"),
        }
    )


def test_a_query_with_no_results_scores_zero():
    assert measured([], {"a": 1}) == {"R@10": 0, "RR@10": 0, "Judged@10": 0}


@pytest.mark.parametrize(("rank", "expected"), [(10, (1, 0.1, 0.1)), (11, (0, 0, 0))])
def test_the_tenth_result_counts_and_the_eleventh_does_not(rank, expected):
    assert tuple(measured([str(n) for n in range(1, 21)], {str(rank): 1}).values()) == expected


def test_judged_is_a_share_of_what_was_returned_and_counts_both_verdicts():
    assert measured(["a", "b", "c", "d"], {"a": 0, "b": 1, "z": 1})["Judged@10"] == 0.5
