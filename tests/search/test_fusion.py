import pytest

from search import fusion
from search.ranking import Match


def ranking(*units, fragment=None):
    return [Match(unit, 1000 - n, fragment) for n, unit in enumerate(units)]


def test_a_score_is_the_sum_of_reciprocal_ranks_with_k_at_sixty():
    fused = fusion.reciprocal_rank([(1, ranking("a", "b")), (1, ranking("c", "b"))])
    assert [(match.id, match.score) for match in fused] == [
        ("b", pytest.approx(2 / 62)),
        ("a", pytest.approx(1 / 61)),
        ("c", pytest.approx(1 / 61)),
    ]


def test_the_heavier_ranking_leads_and_gives_the_fragment():
    fused = fusion.reciprocal_rank([(1, ranking("a", "b", fragment=1)), (2, ranking("b", "a", fragment=2))])
    assert [(match.id, match.fragment_id) for match in fused] == [("b", 2), ("a", 2)]


def test_a_ranking_of_no_weight_adds_nothing():
    assert [match.id for match in fusion.reciprocal_rank([(1, ranking("a")), (0, ranking("b"))])] == ["a"]
