import numpy as np
import pytest
from scipy import stats

from evaluation.figures import uncertainty
from tests.evaluation.simulated import null_differences, recalls, reciprocal_ranks

TRIALS = 1500


def coverage(samples, truth, scale=None):
    return np.mean([low <= truth <= high for low, high in uncertainty.intervals(samples, scale)])


@pytest.mark.parametrize("size", [25, 50, 200])
@pytest.mark.parametrize(
    ("kind", "skill"), [(reciprocal_ranks, 0.45), (reciprocal_ranks, 0.08), (recalls, 0.8), (recalls, 0.93)]
)
def test_about_95_in_100_intervals_cover_the_true_mean(kind, skill, size):
    generator = np.random.default_rng(size)
    truth = kind(generator, 500_000, skill).mean()
    assert 0.93 < coverage(kind(generator, (TRIALS, size), skill), truth, (0, 1)) < 0.98


@pytest.mark.parametrize("size", [25, 50, 200])
@pytest.mark.parametrize("kind", [reciprocal_ranks, recalls])
@pytest.mark.parametrize(("changed", "most"), [(1, 0.97), (0.3, 0.99)])
def test_about_95_in_100_intervals_cover_a_true_difference_of_zero(kind, changed, most, size):
    assert (
        0.93
        < coverage(null_differences(kind, np.random.default_rng(size), (TRIALS, size), changed), 0)
        < most
    )


@pytest.mark.parametrize("size", [25, 50, 200])
def test_about_95_in_100_intervals_cover_a_gain_that_few_queries_bring(size):
    generator = np.random.default_rng(size)

    def gains(shape):
        change = reciprocal_ranks(generator, shape, 0.7) - reciprocal_ranks(generator, shape, 0.15)
        return change * (generator.random(shape) < 0.3)

    assert 0.93 < coverage(gains((TRIALS, size)), gains(500_000).mean()) < 0.97


def test_on_zeros_and_ones_it_is_jeffreys_interval():
    expected = stats.beta(20.5, 5.5).interval(0.95)
    assert uncertainty.interval([1] * 20 + [0] * 5, (0, 1)) == pytest.approx(expected, abs=0.01)


def test_a_perfect_score_is_not_taken_for_certain():
    assert uncertainty.interval([1] * 25, (0, 1)) == pytest.approx((0.905, 1), abs=0.01)


def test_one_query_gives_no_interval():
    assert uncertainty.interval([0.5]) is uncertainty.interval([]) is None


def test_an_interval_depends_on_neither_order_nor_other_samples_and_mirrors_with_its_sign():
    gains = [0.5, 0, 0, -0.25, 1, 0.1]
    low, high = uncertainty.interval(gains)
    assert uncertainty.intervals([[1] * 6, gains[::-1]])[1] == (low, high)
    assert uncertainty.interval([-gain for gain in gains]) == (-high, -low)
