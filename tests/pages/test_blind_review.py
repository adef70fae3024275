"""Nothing tells a first verdict to anyone who may yet review a query blind."""

import re

import pytest

from annotation import assignment, drafting
from annotation.forms.steps import STEPS
from annotation.models import Retrieval
from tests.pages.checks import NEED, nothing_changes
from tests.team import fresh

VERDICT = "Relevant|Not relevant|say relevant"


def everything_seen(browser, query):
    own = [f"/queries/{query.pk}/{tail}" for tail in ("", "judge/", "pool/", "draft/")]
    cards = [f"/candidates/{candidate.pk}/" for candidate in query.candidates.all()]
    of_set = [f"/sets/blind/{tail}" for tail in ("", "releases/", "history/", "history/?what=verdict.given")]
    pages = {url: browser.open(url) for url in ["/", "/next/", "/sets/", *of_set, *own, *cards]}
    assert {page.status for page in pages.values()} == {200}
    pages["team"] = browser.open("/sets/blind/team/")
    return {url: re.sub(r'value="\w{64}"', "", page.html) for url, page in pages.items()}


def assert_no_verdict_is_told(browser, query):
    for item in browser.pool(query)["items"]:
        assert (item["mine"]["verdict"], item["theirs"], item["disputed"]) == ("", None, False)
    assert browser.judge(query, "101", "maybe").json()["mine"]["verdict"] == ""
    page = browser.open(query)
    assert not re.search(VERDICT, page.text)
    assert not re.search("Verdict:|Document:|Text:", browser.open("/sets/blind/history/").text)


@pytest.mark.parametrize("named", [False, True], ids=["anyone may review", "the reviewer is named"])
def test_every_page_is_the_same_whatever_the_first_verdicts_are(
    team, reviewer, third, superuser, blind, named
):
    if named:
        assignment.assign(team.admin, blind.slot, team.owner, team.reviewer)
    browsers = (reviewer, third, superuser)
    before = [everything_seen(browser, blind) for browser in browsers]
    team.judge(team.owner, blind, "102", "relevant")
    team.judge(team.owner, blind, "101", "not_relevant", reason="wrong_edition")
    assert [everything_seen(browser, blind) for browser in browsers] == before
    for browser in browsers:
        assert_no_verdict_is_told(browser, blind)


def test_no_refused_step_shows_a_first_verdict(superuser, blind):
    data = {**NEED, "text": "Текст", "purpose": "short", "code": "101", "verdict": "relevant", "seen": 7}
    data |= {
        "shown": "0",
        "candidate_id": blind.candidates.first().pk,
        "retrieval": Retrieval.objects.first().pk,
    }
    with nothing_changes():
        for name in STEPS.keys() - {"withdraw", "send-back"}:
            page = superuser.step(blind, name, **data)
            assert page.status >= 400, name
            assert not re.search(VERDICT, page.text), name


def test_a_reply_to_a_blind_verdict_tells_nothing_of_the_first(reviewer, blind):
    same, different = (reviewer.judge(blind, code, "relevant").json() for code in ("101", "102"))
    assert same == different
    assert fresh(blind).state == "in_review"


def test_the_owner_does_not_see_the_reviewers_verdicts_until_the_pass_ends(owner, reviewer, blind):
    reviewer.judge(blind, "102", "not_relevant", reason="wrong_edition")
    assert [item["theirs"] for item in owner.pool(blind)["items"]] == [None] * 3
    assert not any("Wrong edition" in owner.open(place).text for place in (blind, "/sets/blind/history/"))


def test_finishing_the_pass_shows_the_verdicts_to_the_reviewer_alone(team, reviewer, third, superuser, blind):
    assert not reviewer.open(blind).offers("Finish the blind pass")
    for code in ("101", "102", "103"):
        reviewer.judge(blind, code, "relevant" if code != "103" else "not_relevant")
    page = reviewer.open(blind).press("Finish the blind pass").press("Send", text="Здесь есть ответ.")
    assert page.attribute("data-dispute") == ["102"]
    for browser in (third, superuser):
        assert_no_verdict_is_told(browser, blind)
    assignment.assign(team.admin, blind.slot, team.owner, team.third)
    assert_no_verdict_is_told(third, blind)


@pytest.mark.parametrize("role", ["owner", "reviewer"])
def test_whoever_gets_the_slot_next_sees_no_verdict_of_its_withdrawn_query(team, third, blind, role):
    query = team.judge(team.reviewer, blind, "101", "relevant")
    drafting.withdraw(team.owner, query, query.revision, "Подходит только акт 101.")
    assignment.assign_many(team.admin, [query.slot], {role: team.third})
    assert_no_verdict_is_told(third, query)
    assert not any("Подходит" in third.open(place).text for place in (query, query.slot))
