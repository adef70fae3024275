import random
from statistics import fmean

from evaluation.figures import fitting

CONFIG = {"fusion_k": 60, "dense_ru": 0.5, "dense_ky": 0.3}


def case(language, lexical, dense, named=()):
    """The relevant document at these ranks, among others that the two retrievers do not share."""
    ranks = {"lexical": lexical, "dense": dense}
    stages = {s: ["x" if n == rank else f"{s}{n}" for n in range(1, 13)] for s, rank in ranks.items()}
    return fitting.Case(language, f"dense_{language}", {"named": named, **stages}, ["x"])


def fit(cases, measure="RR@10"):
    return fitting.fit(cases, CONFIG, measure, lambda done, total: None)


def test_a_true_gain_is_found_for_the_language_that_has_it():
    outcome = fit([case("ru", 1, None)] * 10 + [case("ky", None, 1)] * 10)
    assert outcome["settings"] == {"fusion_k": 60, "dense_ru": 0.5, "dense_ky": 1.5}
    assert outcome["by_language"]["ru"]["gain"] == 0
    assert outcome["by_language"]["ky"]["gain"] == 1 - 0  # It was thirteenth.
    assert outcome["overall"]["interval"][0] > 0


def test_a_gain_that_only_one_query_shows_is_not_reported():
    outcome = fit([case("ru", 1, 1)] * 11 + [case("ru", None, 1)])
    assert outcome["settings"]["dense_ru"] > 1
    assert outcome["overall"]["gain"] == 0


def test_noise_gains_nothing_on_average():
    """Any of four documents is as likely to be the relevant one, so no order is better than another."""
    draw = random.Random(5)
    stages = {"named": [], "lexical": ["a", "b"], "dense": ["c", "d"]}
    sides = [fitting.Case("ru", "dense_ru", stages, [code]) for code in "abcd"]
    outcomes = [fit(draw.choices(sides, k=10)) for _ in range(60)]
    assert sum(outcome["settings"]["dense_ru"] != 0.5 for outcome in outcomes) > 20
    assert abs(fmean(outcome["overall"]["gain"] for outcome in outcomes)) < 0.05


def test_settings_stay_where_nothing_is_better_and_a_named_act_stays_first():
    outcome = fit([case("ru", None, 1, named=["x"])] * 5 + [case("en", 2, 1)] * 5)
    assert outcome["settings"] == {"fusion_k": 60, "dense_ru": 0.5}
    assert outcome["overall"]["gain"] == 0
