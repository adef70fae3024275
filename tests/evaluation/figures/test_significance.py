import numpy as np
import pytest
from scipy import stats

from evaluation.figures import significance
from tests.evaluation.simulated import null_differences, recalls, reciprocal_ranks


@pytest.mark.parametrize("size", [25, 50, 200])
@pytest.mark.parametrize("kind", [reciprocal_ranks, recalls])
def test_with_no_true_difference_about_5_in_100_are_called_significant(kind, size):
    samples = null_differences(kind, np.random.default_rng(size), (1500, size), changed=1)
    assert 0.03 < np.mean(np.array(significance.randomisation(samples)) < 0.05) < 0.065
    assert 0.035 < np.mean([significance.t_test(sample) < 0.05 for sample in samples]) < 0.065


def test_few_differing_queries_make_the_test_cautious_and_not_rash():
    samples = null_differences(recalls, np.random.default_rng(0), (1500, 25), changed=0.3)
    assert np.mean(np.array(significance.randomisation(samples)) < 0.05) < 0.05


@pytest.mark.parametrize(("size", "tolerance"), [(10, 1e-12), (16, 0.01)])
def test_both_tests_agree_with_scipy(size, tolerance):
    sample = np.random.default_rng(3).choice([-0.3, -0.1, 0.1, 0.2, 0.3], size)
    exact = stats.permutation_test([sample], np.mean, permutation_type="samples", n_resamples=np.inf)
    assert significance.randomisation(sample[None]) == pytest.approx([exact.pvalue], abs=tolerance)
    assert significance.t_test(sample) == pytest.approx(stats.ttest_1samp(sample, 0).pvalue)


def test_a_sampled_p_is_never_zero():
    assert significance.randomisation(np.ones((1, 100))) == [1 / (significance.FLIPS + 1)]


def test_holm_steps_down_and_keeps_the_order():
    assert significance.holm([0.04, 0.01, 0.03, 0.6, 0.7]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])


def test_a_true_difference_of_the_detectable_size_is_found_four_times_in_five():
    noise = null_differences(reciprocal_ranks, np.random.default_rng(0), (1000, 50), changed=1)
    shift = np.mean([significance.detectable(sample) for sample in noise])
    assert 0.75 < np.mean(np.array(significance.randomisation(noise + shift)) < 0.05) < 0.85


def test_one_changed_query_does_not_make_a_set_look_sensitive():
    assert significance.detectable(np.array([0.5] + [0] * 49)) == 8 * 0.5 / 50


@pytest.mark.parametrize("sample", [[1, 0.5, 1, 1, 0.2], [0] * 50])
def test_nothing_is_detectable_with_five_queries_or_no_spread_to_go_by(sample):
    assert significance.detectable(np.array(sample)) is None
