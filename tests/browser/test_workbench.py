"""The judging screen, by keyboard on a Russian layout."""

import re

import pytest
from playwright.sync_api import expect

from annotation import pooling
from core import jobs
from tests.browser.bench import Cut, codes, given, locked, open_bench, shows
from tests.search.corpora import act, load
from tests.team import fresh

pytestmark = pytest.mark.embedded_only  # These try the scripts; the whole loop runs in both modes.

CARDS = re.compile(r"/candidates/\d+/$")


@pytest.fixture
def query(team):
    return locked(team)


@pytest.fixture
def seat(sit, query):
    return open_bench(sit("owner"), query)


def judgment(query, code, role="owner"):
    return query.candidates.get(code=code).judgment(role)


def gave_nothing(seat, team, query):
    """A verdict given now is the first, so nothing before it was one."""
    first = codes(query)[0]
    shows(seat, first).key("3").saved()
    assert given(team.owner) == [(first, "unsure")]


def test_each_verdict_takes_one_key_and_brings_the_next_candidate(team, query, seat):
    keys = {
        "1": ("relevant", ""),
        "2": ("not_relevant", ""),
        "3": ("unsure", ""),
        "Q": ("not_relevant", "shares_words"),
        "W": ("not_relevant", "mentions_act"),
        "E": ("not_relevant", "nearby_topic"),
        "R": ("not_relevant", "wrong_edition"),
    }
    for code in ("a.pdf", "007", "008", "555"):
        pooling.add_document(team.owner, query, query.revision, code)
    open_bench(seat, query)
    for code, key in zip(codes(query), keys, strict=True):
        shows(seat, code).key(key)
    seat.sees("Nothing here waits for your verdict.").key("1").saved()
    expect(seat.page.locator("[data-candidate]")).to_have_count(0)
    expect(seat.page.locator("#tally")).to_have_text("7 / 7")
    stored = [judgment(query, code) for code in codes(query)]
    assert [(each.verdict, each.reason) for each in stored] == list(keys.values())
    assert len(given(team.owner)) == 7


def test_c_cites_the_marked_article_and_v_takes_the_reviewer_to_it(team, sit):
    articles = [f"Статья {n}. Отпуск {n}\nСрок ежегодного отпуска." for n in (1, 2, 3)]
    load([act("200", "\n".join(articles))])
    query = locked(team)
    seat = open_bench(sit("owner"), query, "200").key("K", "K", "J")
    seat.sees("Relevant, citing article 2").key("C").saved()
    cited = judgment(query, "200").evidence
    assert cited.article == "2"

    team.submit(query, ["200"])
    team.judge(team.owner, query, "200", "relevant", evidence_id=cited.pk)
    reviewer = open_bench(sit("reviewer"), query).key("K", "K", "V")
    expect(reviewer.page.locator("section.current")).to_have_attribute("data-article", "2")


def test_z_takes_verdicts_back_one_by_one_and_restores_what_stood_before(team, query, seat):
    first, second, _ = codes(query)
    shows(seat.key("W"), second).key("ArrowLeft", "1")
    shows(seat, second).key("3")
    shows(seat.key("Z"), second)
    shows(seat.key("Z"), first).saved()
    assert (judgment(query, first).reason, judgment(query, second).verdict) == ("mentions_act", "")
    seat.key("Z", "Z").saved()
    assert (judgment(query, first).verdict, len(given(team.owner))) == ("", 6)


def test_arrows_go_round_the_pool_and_enter_goes_to_the_query(team, query, seat):
    first, second, third = codes(query)
    for key, code in (("Right", second), ("Right", third), ("Right", first), ("Left", third)):
        shows(seat.key(f"Arrow{key}"), code)
    seat.enter().sees("3 candidates wait for your verdict.")
    assert given(team.owner) == []


def test_no_verdict_is_given_under_the_help(team, query, seat):
    seat.key("?").sees("Keys go by their place on the keyboard").key("1", "Q")
    seat.page.evaluate("document.activeElement.blur()")  # As when Tab has left for the address bar.
    seat.key("2", "ArrowRight", "Escape")
    expect(seat.page.locator("#help")).to_be_hidden()
    gave_nothing(seat, team, query)


def test_no_verdict_is_given_while_typing(team, query, seat):
    seat.key("F", "1", "2", "Q", "C", "Z", "ArrowLeft")
    expect(seat.page.locator(".reader input")).to_have_value("12йся")
    gave_nothing(seat.key("Escape"), team, query)


def test_no_verdict_is_given_with_a_modifier_or_by_a_held_key(team, query, seat):
    for modifier in ("Control", "Alt", "Meta", "Shift"):
        seat.key(f"{modifier}+Digit1", f"{modifier}+KeyC")
    gave_nothing(seat.key("1", "Q", repeat=True), team, query)


def test_a_double_click_judges_one_candidate(team, query, seat):
    shows(seat.key("ArrowRight"), codes(query)[1]).key("ArrowLeft")
    seat.page.get_by_role("button", name="Unsure").dblclick()
    seat.saved()
    assert given(team.owner) == [(codes(query)[0], "unsure")]


def test_no_verdict_is_given_on_a_document_that_has_not_loaded(team, query, sit):
    first, second, _ = codes(query)
    seat = sit("owner")
    line = Cut(seat.page, CARDS)
    open_bench(seat, query).key("1").sees("Loading the document…").key("2", "C", "Q")
    expect(seat.page.locator("[data-candidate]")).to_have_count(0)
    line.mend()
    shows(seat, second).key("3").saved()
    assert given(team.owner) == [(first, "relevant"), (second, "unsure")]


def test_the_next_candidate_is_loaded_before_its_key_is_pressed(query, sit):
    seat, second = sit("owner"), query.candidates.all()[1]
    with seat.page.expect_request_finished(lambda request: request.url.endswith(f"/candidates/{second.pk}/")):
        open_bench(seat, query)
    seat.context.set_offline(True)
    shows(seat.key("2"), second.code).sees("Статья 1.")
    expect(seat.page.locator("#saving")).to_have_class("offline")


def test_a_status_that_contradicts_the_need_is_warned_of(query, seat):
    warning = seat.page.get_by_text("The query asks for law in force, but this act is not in force.")
    open_bench(seat, query, "102")
    expect(seat.page.locator(".requisites .not-in-force")).to_be_visible()
    expect(warning).to_be_visible()
    for code in ("101", "103"):  # In force, and of unknown status.
        shows(open_bench(seat, query, code), code)
        expect(warning).to_have_count(0)


def test_an_act_missing_from_the_index_is_judged_but_not_cited(team, query, seat):
    pooling.add_document(team.owner, query, query.revision, "555")
    open_bench(seat, query, "555").sees("Missing from the index")
    link = seat.page.get_by_role("link", name="Open in ЦБД")
    expect(link).to_have_attribute("href", "https://cbd.minjust.gov.kg/555")
    shows(seat.key("C", "J", "N"), "555").key("1").saved()
    assert given(team.owner) == [("555", "relevant")]


def test_a_running_search_adds_its_candidates_without_moving_the_one_on_screen(team, sit, monkeypatch):
    seat, slot, woken = sit("owner"), team.new_set().slots.get(language="ru"), []
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "wake", woken.append)  # The worker hears of the searches only when we say.
        query = team.draft(slot, lock=True)
        pooling.search(team.owner, query, query.revision, "short", "поливная вода")
    open_bench(seat, query).sees("Searching for candidates…")

    jobs.run(woken[0])
    first = shows(seat, codes(query)[0]).candidate
    jobs.run(woken[1])
    expect(seat.page.locator("#tally")).to_have_text("0 / 4")
    shows(seat, first)
    assert sorted(seat.judge_all(lambda code: "2")) == ["101", "102", "103", "a.pdf"]


def test_work_resumes_at_the_first_candidate_that_waits(query, seat):
    first, second, third = codes(query)
    open_bench(seat, query, first).key("1").saved()
    seat.page.reload()
    shows(seat, second).key("3").saved()
    seat.page.goto("/next/")
    shows(seat, third).key("2").saved()
    seat.page.reload()
    shows(seat, second).sees("You: Unsure")


def test_a_blind_review_goes_from_first_key_to_sign_off_and_learns_nothing_before_the_reveal(team, sit):
    query = team.submit(locked(team, blind=True))
    team.judge(team.owner, query, "102", "not_relevant", reason="wrong_edition")
    seat, replies = sit("reviewer"), {}

    def overhear(route):
        response = route.fetch(max_redirects=0)
        replies[route.request.url] = response.text()
        route.fulfill(response=response)

    seat.page.route(lambda url: "/static/" not in url, overhear)
    open_bench(seat, query)
    assert seat.judge_all(lambda code: "1") == codes(query)
    seat.enter().sees("You have judged the whole pool.")
    seat.page.unroute_all(behavior="wait")
    replies["pool"] = seat.page.request.get(f"/queries/{query.pk}/pool/").text()
    assert len(replies) >= 8  # Two pages, two cards, three verdicts and the pool.
    for url, text in replies.items():
        assert not re.search(r'"(verdict|reason)": "(not_relevant|wrong_edition)"|"theirs": \{', text), url
        assert not re.search(r'class="chip (not_)?relevant|"disputed": true', text), url

    seat.enter("button:text('Finish the blind pass')").sees("2 disputes are open.")
    open_bench(seat, query, "102").sees("Owner: Not relevant · Wrong edition or status").sees("Dispute")
    seat.key("2").enter().sees("1 dispute is open.")
    seat.enter("button:text('I now say not relevant')")
    for confirmation in ("wording", "language", "completeness"):
        seat.tick(f"[name=confirmed][value={confirmation}]")
    seat.enter("button:text-is('Sign off')").sees("The query is approved.")
    assert judgment(query, "102", "reviewer").blind_verdict == "relevant"


def test_an_approved_query_can_be_read_but_not_judged(team, sit):
    query = team.approve(team.new_set().slots.get(language="ru"))
    first, second, _ = codes(query)
    before = given(team.owner)
    seat = open_bench(sit("owner"), query).sees("Reading only")
    shows(seat.key("1", "2", "3", "C", "Q", "Z"), first).key("ArrowRight")
    shows(seat, second).saved()
    assert (given(team.owner), fresh(query).state) == (before, "approved")
