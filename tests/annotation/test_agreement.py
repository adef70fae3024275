import pytest

from annotation.agreement import cohens_kappa


def test_kappa_discounts_what_chance_would_give():
    pairs = [("yes", "yes")] * 20 + [("yes", "no")] * 5 + [("no", "yes")] * 10 + [("no", "no")] * 15
    found = cohens_kappa(pairs)  # Chance gives 0.5 × 0.6 + 0.5 × 0.4 = 0.5.
    assert (found.pairs, found.observed, found.kappa) == (50, 0.7, pytest.approx(0.4))


def test_kappa_is_undefined_without_pairs_or_without_variety():
    assert cohens_kappa([]) is None
    assert cohens_kappa([("no", "no")] * 3).kappa is None
