import pytest

from evaluation.figures import diagnosis
from evaluation.figures.diagnosis import Answer


def at(rank, length=30):
    """A ranking with the document `x` at this rank, or without it."""
    return ["x" if n == rank else f"d{n}" for n in range(1, length + 1)]


def hybrid(lexical, dense, fused, reranked, final):
    stages = {"named": [], "lexical": at(lexical), "dense": at(dense), "fused": at(fused)}
    return Answer(at(final), stages=stages | {"reranked": at(reranked, 20)})


@pytest.mark.parametrize(
    ("answer", "missing", "untranslated", "cause"),
    [
        (Answer(at(None)), ["x"], [], "not_in_corpus"),
        (Answer(at(15)), ["x"], [], "below_k"),  # A team's own index may hold more than the corpus.
        (Answer(at(None)), [], ["x"], "no_text"),
        (Answer([]), [], [], "not_found"),
        (Answer(at(11)), [], [], "below_k"),
        (hybrid(None, None, None, None, None), [], [], "not_found"),
        (hybrid(None, 3, 25, None, 25), [], [], "fusion"),
        (hybrid(None, 3, 25, None, 25), [], ["x"], "fusion"),
        (hybrid(10, None, 11, 12, 12), [], [], "fusion"),
        (hybrid(2, 30, 10, 11, 11), [], [], "reranker"),
        (hybrid(11, 12, 13, 14, 14), [], [], "below_k"),
        (hybrid(None, 12, None, None, None), [], [], "below_k"),
        (hybrid(9, 9, 9, 10, 11), [], [], "below_k"),  # An act that the query names went ahead.
    ],
)
def test_each_miss_gets_its_cause(answer, missing, untranslated, cause):
    [miss] = diagnosis.misses(["x", "d1"][: 2 if answer.ranking else 1], answer, missing, untranslated)
    assert (miss["code"], miss["cause"]) == ("x", cause)


def test_rank_ten_is_no_miss():
    assert diagnosis.misses(["x"], Answer(at(10)), [], []) == []


def test_a_miss_has_its_rank_at_each_stage_that_ranked_anything():
    [miss] = diagnosis.misses(["x"], hybrid(None, 3, 25, None, 25), [], [])
    assert miss["ranks"] == {"lexical": None, "dense": 3, "fused": 25, "reranked": None, "final": 25}


def test_each_retriever_and_their_fusion_has_a_recall_curve():
    curves = diagnosis.curves([(["x"], hybrid(None, 3, 25, None, 25)), (["x"], hybrid(1, 20, 2, 1, 1))])
    assert diagnosis.CURVE == (1, 2, 3, 5, 10, 20, 30, 50, 100)
    assert curves == {
        "lexical": [0.5] * 9,
        "dense": [0, 0, 0.5, 0.5, 0.5, 1, 1, 1, 1],
        "fused": [0, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 1, 1],
        "final": [0.5] * 6 + [1] * 3,
    }


def test_latency_is_by_nearest_rank_and_an_upload_has_none():
    assert diagnosis.latency([Answer([], n) for n in range(100, 0, -1)]) == {
        "median": 50,
        "p95": 95,
        "max": 100,
    }
    assert diagnosis.latency([Answer([])]) is None
