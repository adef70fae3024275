import pytest
import pytrec_eval
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refused
from evaluation.figures import measures

CODES = st.integers(0, 24).map(str)
RANKINGS = st.lists(CODES, unique=True, min_size=1)
# pytrec_eval can hang on a query whose grades are all negative.
GRADES = st.dictionaries(CODES, st.integers(-1, 3), min_size=1).filter(lambda g: max(g.values()) >= 0)
WHOLE = {"R": "set_recall", "P": "set_P", "RR": "recip_rank", "nDCG": "ndcg", "AP": "map", "Bpref": "bpref"}
CUT = {"R": "recall", "P": "P", "nDCG": "ndcg_cut", "AP": "map_cut", "Success": "success"}


def trec_eval(ranking, grades, measure, threshold=1):
    run = {"q": {code: -float(rank) for rank, code in enumerate(ranking)}}
    return pytrec_eval.RelevanceEvaluator({"q": grades}, {measure}, threshold).evaluate(run)["q"][measure]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(RANKINGS, GRADES, st.integers(1, 30), st.integers(1, 3))
def test_every_measure_equals_trec_evals_with_and_without_a_cut_off(ranking, grades, k, threshold):
    judged = {code: int(grade >= 0) for code, grade in grades.items()}
    expected = {
        **{name: trec_eval(ranking, grades, theirs, threshold) for name, theirs in WHOLE.items()},
        **{f"{name}@{k}": trec_eval(ranking, grades, f"{t}_{k}", threshold) for name, t in CUT.items()},
        f"RR@{k}": trec_eval(ranking[:k], grades, "recip_rank", threshold),
        f"Judged@{k}": trec_eval(ranking[:k], judged, "set_P"),
        "Judged": trec_eval(ranking, judged, "set_P"),
        "Success": trec_eval(ranking, grades, "success_99", threshold),
    }
    assert measures.values(ranking, grades, expected, threshold) == pytest.approx(expected)


@pytest.mark.parametrize(("ranking", "grades"), [([], {"a": 1}), (["a"], {}), (["a"], {"a": -1})])
def test_a_query_with_no_results_or_no_judgments_scores_zero(ranking, grades):
    names = [*measures.STANDARD, *measures.FAMILIES]
    assert measures.values(ranking, grades, names) == dict.fromkeys(names, 0)


@pytest.mark.parametrize(("rank", "expected"), [(10, [1, 0.1]), (11, [0, 0])])
def test_the_tenth_result_counts_and_the_eleventh_does_not(rank, expected):
    ranking = [str(n) for n in range(1, 21)]
    assert list(measures.values(ranking, {str(rank): 1}, measures.LEADING).values()) == expected


def test_judged_is_a_share_of_what_was_returned_and_counts_both_verdicts():
    assert measures.values(["a", "b", "c", "d"], {"a": 0, "b": 1, "z": 1}, ["Judged@10"]) == {
        "Judged@10": 0.5
    }


def test_a_measures_own_threshold_overrides_the_general_one():
    assert measures.values(["a", "b"], {"a": 1, "b": 2}, ["RR", "RR(rel=2)"]) == {"RR": 1, "RR(rel=2)": 0.5}


def test_recall_is_capped_only_by_more_than_k_relevant_documents():
    grades = {"a": 2, "b": 1, "c": 1, "d": 0}
    assert measures.capped(grades, ["R@1", "R@2", "R@3", "R", "P@1", "R(rel=2)@1"]) == ["R@1", "R@2"]


def test_names_are_written_as_ir_measures_writes_them_and_once():
    assert measures.canonical(["mrr@10", "RR@10", "NDCG@5", "MAP", "Recall(rel=2)@100"]) == [
        "RR@10",
        "nDCG@5",
        "AP",
        "R(rel=2)@100",
    ]


@pytest.mark.parametrize("name", ["F1", "R@0", "R@", "R@-1", "R@1.5", "Bpref@10", "nDCG(rel=2)", ""])
def test_an_unknown_measure_is_refused_with_the_known_ones(name):
    with pytest.raises(Refused, match="The measures are R, RR, P, nDCG, AP, Bpref, Success, Judged"):
        measures.values(["a"], {"a": 1}, [name])
