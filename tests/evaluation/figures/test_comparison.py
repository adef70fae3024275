import json

import numpy as np
import pytest

from core.errors import Refused
from evaluation.figures.comparison import compare
from tests.evaluation.simulated import reciprocal_ranks


def run(values, languages=("",)):
    rows = [
        {"id": f"q{n}", "language": languages[n % len(languages)], "measures": {"RR@10": value}}
        for n, value in enumerate(values)
    ]
    return "run", {"queries": rows}


def difference(base, other):
    result = compare([run(base), run(other)], ["RR@10"])
    return json.loads(json.dumps(result, allow_nan=False))["runs"][0]["overall"]["RR@10"]


@pytest.mark.parametrize(
    ("base", "other", "verdict"),
    [
        ([0.5] * 30, [1] * 12 + [0.5] * 18, "better"),
        ([0.5] * 30, [0] * 12 + [0.5] * 18, "worse"),
        ([0.5] * 30, [0.5] * 30, "identical"),
        ([0.3] * 30, [0.1 + 0.2] * 30, "identical"),
        ([0.5] * 200, [0.6, 0.4] * 100, "no_difference"),
        ([0.5] * 4, [0.501, 0.499] * 2, "too_few"),
        ([0.5] * 50, [1, 0] * 25, "too_few"),
        ([0] * 5, [1] * 5, "too_few"),
        ([0], [1], "too_few"),
    ],
)
def test_the_verdict_claims_no_more_than_the_queries_show(base, other, verdict):
    assert difference(base, other)["verdict"] == verdict


def test_a_difference_is_the_run_less_the_base():
    cell = difference([0, 0.5, 1, 0], [1, 0.5, 0.5, 1])
    assert [cell[key] for key in ("base", "mean", "difference")] == [0.375, 0.75, 0.375]
    assert [cell[key] for key in ("wins", "ties", "losses")] == [2, 1, 1]
    assert cell["interval"][0] < 0.375 < cell["interval"][1]


@pytest.mark.parametrize(
    ("other", "verdict", "borderline"),
    [([1] * 5 + [0] * 20, "too_few", True), ([1] + [0.01] * 24, "better", True), ([1] * 25, "better", False)],
)
def test_an_interval_that_disagrees_with_its_verdict_is_marked(other, verdict, borderline):
    cell = difference([0] * 25, other)
    assert (cell["verdict"], cell["borderline"]) == (verdict, borderline)


def test_holm_allows_for_every_run_and_apart_from_that_for_every_language():
    base, gain = run([0] * 40, ("ru", "ky")), run([1] * 12 + [0] * 28, ("ru", "ky"))
    result = compare([base, gain, base], ["RR@10"])
    overall, russian = result["runs"][0]["overall"]["RR@10"], result["runs"][0]["by_language"]["ru"]["RR@10"]
    assert result["families"] == {"overall": 2, "by_language": 4}
    assert (overall["p_holm"], overall["verdict"]) == (2 * 2 / 2**12, "better")
    assert (russian["p_randomisation"], russian["p_holm"], russian["verdict"]) == (2 / 64, 8 / 64, "too_few")


def test_among_many_equal_systems_a_false_finding_stays_rare():
    generator = np.random.default_rng(0)
    found = 0
    for _ in range(150):
        result = compare([run(values) for values in reciprocal_ranks(generator, (10, 25))], ["RR@10"])
        found += any(one["overall"]["RR@10"]["verdict"] in ("better", "worse") for one in result["runs"])
    assert found / 150 <= 0.06


def test_queries_are_paired_by_id_in_any_order():
    base, other = (run(values) for values in reciprocal_ranks(np.random.default_rng(0), (2, 40)))
    reversed_base = "run", {"queries": base[1]["queries"][::-1]}
    assert compare([reversed_base, other], ["RR@10"]) == compare([base, other], ["RR@10"])


@pytest.mark.parametrize(
    ("runs", "names", "cause"),
    [
        ([run([1])], ["RR@10"], "two runs or more"),
        ([run([1]), run([1, 1])], ["RR@10"], "same queries: only one has q1"),
        ([run([1]), run([1])], ["AP"], "not scored on AP"),
    ],
)
def test_runs_that_cannot_be_paired_are_refused(runs, names, cause):
    with pytest.raises(Refused, match=cause):
        compare(runs, names)
