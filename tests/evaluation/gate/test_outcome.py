"""The gate's rule and its summary, on labels where each query has the one answer `yes`."""

import json

import pytest

from core.errors import Refused
from evaluation.figures.scoring import Labelled
from evaluation.gate import outcome, sides, summary
from evaluation.gate.sides import Labels, Side

IDS = {language: [f"{language}-{n:02}" for n in range(1, 51)] for language in ("ru", "ky")}
RELEASE = Labels("laws", 1, [Labelled(q, q[:2], "запрос", {"yes": 1}) for q in IDS["ru"] + IDS["ky"]])


def finding(ru, ky, code="yes", **told):
    """A side that answers this many queries of each language."""
    found = IDS["ru"][:ru] + IDS["ky"][:ky]
    return Side("run", {q.id: [code if q.id in found else "no"] for q in RELEASE.queries}, **told)


def decide(baseline, candidate, tolerance=0.02, release=RELEASE):
    return outcome.decide(release, baseline, candidate, {}, tolerance)


def test_a_drop_of_exactly_the_tolerance_passes_and_a_greater_one_fails():
    assert not decide(finding(40, 40), finding(39, 40)).regressions
    assert decide(finding(40, 40), finding(38, 40)).regressions == [("ru", "R@10"), ("ru", "RR@10")]
    assert decide(finding(40, 40), finding(39, 40), tolerance=0).regressions


def test_rounding_does_not_turn_a_drop_of_the_tolerance_into_a_regression():
    release = Labels("laws", 1, [Labelled("ru-01", "ru", "запрос", dict.fromkeys("abcdefghij", 1))])
    eight, seven = (Side("run", {"ru-01": list("abcdefgh")[:found]}) for found in (8, 7))
    decided = decide(eight, seven, 0.1, release)
    assert -decided.differences["overall"]["R@10"]["difference"] > 0.1
    assert not decided.regressions


def test_a_gain_in_one_language_does_not_pay_for_a_loss_in_another():
    decided = decide(finding(20, 40), finding(50, 37))
    assert decided.differences["overall"]["R@10"]["difference"] > 0
    assert {language for language, _ in decided.regressions} == {"ky"}


def test_an_alias_that_the_baseline_recorded_holds_for_the_labels_and_the_run():
    baseline = finding(50, 50, "act", aliases={"yes": "act", "3-38": "act"})
    for code in ("yes", "act", "3-38"):
        assert decide(baseline, finding(50, 50, code)).after["overall"]["R@10"] == 1


def test_the_summary_says_how_sure_each_difference_is():
    rows = summary.markdown(decide(finding(40, 40), finding(10, 38))).splitlines()
    ru, ky = (next(row for row in rows if row.startswith(f"| {language} | R@10")) for language in IDS)
    assert ru.startswith("| ru | R@10 | 0.8000 | 0.2000 | -0.6000 | -0.")
    assert ru.endswith("| worse, beyond chance | **fail** |")
    assert ky.endswith("| too few queries to tell | **fail** |")


def test_the_summary_names_what_else_may_explain_a_drop():
    run = Side("run", {"ru-01": ["new"], "ru-99": ["yes"]}, corpus_fingerprint="b")
    text = summary.markdown(decide(finding(50, 50, corpus_fingerprint="a"), run))
    for words in ("Judged@10 fell", "`ru-06` and 94 more", "left out: `ru-99`", "The corpus has changed"):
        assert words in text


def test_peoples_text_stays_in_one_code_span_on_one_line():
    wording = "a`` <img src=x>\n# [link](x) @team\x1b[2J"
    release = Labels("laws", 1, [Labelled("ru-01", "ru", wording, {"yes": 1})])
    text = summary.markdown(decide(finding(1, 0), Side("`*x*", {"ru-01": []}), release=release))
    assert "``` a`` <img src=x> # [link](x) @team [2J ```" in text
    assert "`` `*x* ``" in text


def test_a_baseline_of_another_release_or_with_other_ids_is_refused():
    for baseline in (finding(1, 1, release=("laws", 2)), Side("old", {"1": ["yes"]})):
        with pytest.raises(Refused, match=baseline.name):
            decide(baseline, finding(1, 1))


def test_json_is_read_as_a_windows_shell_saves_it():
    text = json.dumps({"queries": [{"id": "ru-01", "ranking": ["4"]}]})
    for encoding in ("utf-8-sig", "utf-16"):
        assert sides.read_run(text.encode(encoding), "mine").rankings == {"ru-01": ["4"]}


@pytest.mark.parametrize(
    "report",
    [
        {},
        {"queries": [{"id": "ru-01", "measures": {}}]},
        {"queries": [{"id": "ru-01", "ranking": "101"}]},
        {"queries": [{"id": "ru-01", "ranking": [101]}]},
        {"queries": [], "unsearched": ["ru-01"]},
    ],
)
def test_json_that_does_not_hold_every_ranking_is_refused(report):
    with pytest.raises(Refused, match="mine"):
        sides.read_run(json.dumps(report).encode(), "mine")
