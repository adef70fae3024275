"""A verdict is stored once or its refusal is shown. It is never lost, doubled or called saved too early."""

import re

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotation import assignment, drafting
from core.models import User
from core.views import errors
from tests.browser.bench import VERDICTS, Cut, Line, Slow, codes, given, locked, open_bench, shows
from tests.team import fresh

pytestmark = pytest.mark.embedded_only  # These try the scripts; the whole loop runs in both modes.


@pytest.fixture
def query(team):
    return locked(team)


@pytest.fixture
def seat(sit, query):
    return open_bench(sit("owner"), query)


def unsaved(seat, why, count=1):
    expect(seat.page.locator("#saving")).to_have_class(why)
    expect(seat.page.locator("#saving")).to_contain_text(f"Not saved yet: {count}")
    return seat


def resolve(seat, how):
    return seat.tab_to(f"[data-resolve={how}]").key("Enter")


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_verdicts_given_with_no_connection_are_sent_in_order_once_it_is_back(team, query, seat):
    first, second, third = codes(query)
    shows(seat.key("ArrowRight"), second).key("ArrowRight")
    shows(seat, third).key("ArrowRight")
    seat.context.set_offline(True)
    unsaved(seat.key("1", "2", "3"), "offline", 3)
    expect(seat.page.locator("#candidates .sign.pending")).to_have_count(3)
    assert given(team.owner) == []

    seat.context.set_offline(False)
    seat.saved()
    expect(seat.page.locator("#candidates .sign.pending")).to_have_count(0)
    assert given(team.owner) == [(first, "relevant"), (second, "not_relevant"), (third, "unsure")]


def test_a_verdict_that_meets_the_rate_limit_is_kept_and_sent_again(team, query, seat, rf):
    refusal = errors.throttled(rf.post("/candidates/1/verdict/"), "Too many requests.", 1)
    reply = {"status": 429, "headers": dict(refusal.headers), "body": refusal.content}
    line = Line(seat.page, VERDICTS, lambda route: route.fulfill(**reply))
    unsaved(seat.key("1"), "offline")
    line.mend()
    seat.saved()
    assert given(team.owner) == [(codes(query)[0], "relevant")]


def test_a_verdict_is_not_called_saved_while_its_request_is_under_way(team, query, seat):
    line = Slow(seat.page, VERDICTS)
    seat.key("1", "ArrowLeft").sees("Relevant · Not saved yet")
    expect(seat.page.locator("#saving")).to_have_text("Saving: 1")
    line.mend()
    expect(seat.page.locator("#standing")).to_have_text("You: Relevant")
    assert given(team.owner) == [(codes(query)[0], "relevant")]


def test_a_verdict_whose_reply_is_lost_is_stored_once_and_can_be_built_on(team, query, seat):
    first = codes(query)[0]
    line = Line(seat.page, VERDICTS, lose_the_reply)
    unsaved(seat.key("1"), "offline")
    assert given(team.owner) == [(first, "relevant")]
    seat.key("ArrowLeft", "2")
    line.mend()
    seat.saved()
    assert given(team.owner) == [(first, "relevant"), (first, "not_relevant")]


@pytest.mark.parametrize("status", [500, 200], ids=["server error", "a hotspot's own page"])
def test_a_page_in_place_of_the_reply_is_not_taken_for_saved(team, query, seat, status):
    line = Line(seat.page, VERDICTS, lambda route: route.fulfill(status=status, body="<h1>Sorry</h1>"))
    unsaved(seat.key("1"), "offline")
    line.mend()
    seat.saved()
    assert given(team.owner) == [(codes(query)[0], "relevant")]


def test_a_reload_keeps_unsent_verdicts_and_resumes_after_them(team, query, seat):
    first, second, third = codes(query)
    line = Cut(seat.context, VERDICTS)
    shows(seat.key("1"), second).key("2")
    seat.page.reload()
    shows(unsaved(seat, "offline", 2), third)
    line.mend()
    seat.saved()
    assert given(team.owner) == [(first, "relevant"), (second, "not_relevant")]


def test_a_reload_resumes_at_a_verdict_whose_undoing_is_unsent(query, seat):
    seat.key("1").saved()
    Cut(seat.context, VERDICTS)
    seat.key("Z")
    seat.page.reload()
    shows(unsaved(seat, "offline"), codes(query)[0])


@pytest.mark.parametrize("address", ["/", "/read/{fragment}/"])
def test_any_page_sends_what_a_closed_tab_left(team, query, seat, sit, address):
    line = Cut(seat.context, VERDICTS)
    unsaved(seat.key("1"), "offline").page.close()
    other = sit(beside=seat)
    other.page.goto(address.format(fragment=query.candidates.first().fragment_id))
    other.sees("Some of your verdicts have not reached the server yet.")
    line.mend()
    expect(other.page.locator("#unsaved")).to_be_hidden()
    assert given(team.owner) == [(codes(query)[0], "relevant")]


def test_a_verdict_outlasts_an_expired_login(team, query, seat):
    Session.objects.all().delete()
    unsaved(seat.key("1"), "login").sees("Your login has expired.")
    seat.enter("#logged-out a").log_in("owner").saved()
    shows(seat, codes(query)[1])
    assert given(team.owner) == [(codes(query)[0], "relevant")]


def test_a_verdict_is_never_sent_in_the_name_of_the_next_person_to_log_in(team, sit):
    query = team.submit(locked(team))
    seat = open_bench(sit("owner"), query, "101")
    other = sit("reviewer", beside=seat)
    before = given(team.owner)
    unsaved(seat.key("2"), "login")
    open_bench(other, query).saved()
    assert (given(team.owner), given(team.reviewer)) == (before, [])

    other.log_in("owner")
    seat.saved()
    expect(seat.page.locator("#logged-out")).to_be_hidden()
    assert (given(team.owner), given(team.reviewer)) == ([*before, ("101", "not_relevant")], [])


def test_the_same_verdict_from_a_second_tab_is_stored_once(team, query, seat, sit):
    other = open_bench(sit(beside=seat), query)
    seat.key("1").saved()
    other.key("1").saved()
    assert given(team.owner) == [(codes(query)[0], "relevant")]


@pytest.mark.parametrize(("how", "more"), [("resend", ["not_relevant"]), ("discard", [])])
@pytest.mark.parametrize("place", ["tab", "laptop"])
def test_a_different_verdict_from_elsewhere_is_a_conflict_until_the_person_resolves_it(
    team, query, seat, sit, place, how, more
):
    first = codes(query)[0]
    other = open_bench(sit(beside=seat) if place == "tab" else sit("owner"), query)
    seat.key("1").saved()
    unsaved(other.key("2"), "conflict").sees("This verdict was changed in another tab or window.")
    other.page.reload()
    unsaved(other, "conflict").sees("Stored now: Relevant")
    assert given(team.owner) == [(first, "relevant")]

    resolve(other, how).saved()
    expect(other.page.locator("#conflicts")).to_be_empty()
    assert given(team.owner) == [(first, verdict) for verdict in ["relevant", *more]]


def test_a_tab_may_change_a_verdict_of_another_tab_that_it_has_shown(team, query, seat, sit):
    first, second, _ = codes(query)
    other = open_bench(sit(beside=seat), query, second)
    seat.key("1").saved()
    expect(other.page.locator("#candidates .relevant:not(.pending)")).to_have_count(1)
    shows(other.key("ArrowLeft"), first).sees("You: Relevant").key("2").saved()
    assert given(team.owner) == [(first, "relevant"), (first, "not_relevant")]

    unsaved(seat.key("Z"), "conflict")  # This tab's last verdict is no longer the one that stands.
    assert len(given(team.owner)) == 2


def test_two_tabs_that_drain_one_queue_store_each_verdict_once(team, query, seat, sit):
    first, second, _ = codes(query)
    line = Slow(seat.context, VERDICTS)
    shows(seat.key("1", "Z", "3"), second).key("2")
    other = sit(beside=seat)
    with other.page.expect_request(VERDICTS):
        open_bench(other, query)
    line.mend()
    for tab in (seat, other):
        expect(tab.saved().page.locator("#tally")).to_have_text("2 / 3")
    assert given(team.owner) == [
        (first, "relevant"),
        (first, ""),
        (first, "unsure"),
        (second, "not_relevant"),
    ]


def test_verdict_undo_and_verdict_with_no_connection_arrive_as_given(team, query, seat):
    first = codes(query)[0]
    seat.context.set_offline(True)
    unsaved(seat.key("1", "Z", "2"), "offline", 3)
    seat.context.set_offline(False)
    seat.saved()
    assert given(team.owner) == [(first, "relevant"), (first, ""), (first, "not_relevant")]


def test_a_refused_verdict_does_not_spoil_the_one_given_after_it(team, sit):
    query = team.submit(locked(team))
    seat = open_bench(sit("owner"), query, "101")
    before = given(team.owner)
    line = Cut(seat.context, VERDICTS)
    for key in "231":  # Once a query is submitted, its owner may not be unsure.
        open_bench(seat, query, "101").key(key)
    line.mend()
    seat.saved()
    assert given(team.owner) == [*before, ("101", "not_relevant"), ("101", "relevant")]


def test_a_verdict_on_an_outdated_need_is_saved_only_after_the_new_need_is_seen(team, query, seat):
    need = drafting.Need("Сколько дней длится отпуск учителя.", "native_speaker", "situation", "in_force")
    drafting.change_need(team.owner, query, query.revision, need)
    unsaved(seat.key("1"), "conflict").sees("The query changed after you opened this page.")
    expect(seat.page.locator("[data-resolve=resend]")).to_be_hidden()
    assert given(team.owner) == []

    resolve(seat.enter("[data-resolve=reload]").sees(need.need), "resend").saved()
    assert given(team.owner) == [(codes(query)[0], "relevant")]


def reassign(team, query):
    assignment.assign(team.admin, query.slot, team.third, None)


def withdraw(team, query):
    drafting.withdraw(team.admin, query, query.revision, "Запрос не подходит.")


@pytest.mark.parametrize("change", [reassign, withdraw])
def test_a_verdict_on_a_query_taken_away_is_shown_as_refused_and_holds_up_nothing(team, query, seat, change):
    later = locked(team, slug="later")
    line = Cut(seat.context, VERDICTS)
    unsaved(seat.key("1"), "offline")
    change(team, query)
    open_bench(seat, later).key("2")
    line.mend()
    seat.saved()
    assert given(team.owner) == [(codes(later)[0], "not_relevant")]

    seat.enter().enter("#unsaved a")
    unsaved(seat, "conflict")
    expect(seat.page.locator("#conflicts")).to_contain_text(re.compile("Not saved: .+ — Relevant"))
    expect(seat.page.locator("[data-resolve=resend]")).to_be_hidden()
    resolve(seat, "discard").saved().enter()
    expect(seat.page.locator("#unsaved")).to_be_hidden()


def test_a_late_verdict_does_not_void_a_sign_off(team, sit):
    query = team.submit(locked(team))
    seat = open_bench(sit("owner"), query, "101")
    team.sign(team.agree(query))
    unsaved(seat.key("2"), "conflict").enter("[data-resolve=reload]").sees("Reading only")
    expect(seat.page.locator("[data-resolve=resend]")).to_be_hidden()
    resolve(seat, "discard").saved()
    assert fresh(query).state == "approved"


def test_someone_who_is_no_longer_an_annotator_is_told_so_and_not_sent_to_log_in(team, seat):
    User.objects.filter(pk=team.owner.pk).update(is_annotator=False)
    unsaved(seat.key("1"), "conflict").sees("Only annotators and admins see queries")
    resolve(seat, "discard").saved()
    assert given(team.owner) == []


def test_a_verdict_on_a_candidate_that_a_restored_store_lacks_can_be_dismissed(team, query, seat):
    line = Cut(seat.context, VERDICTS)
    unsaved(seat.key("1"), "offline")
    seat.page.evaluate("""() => {  // The database lets nobody delete a candidate.
        const key = localStorage.key(0);
        localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), candidate: 1e9 });
    }""")
    seat.page.reload()
    seat.key("2")
    line.mend()
    unsaved(seat, "conflict").sees("There is no such candidate.")
    resolve(seat, "discard").saved()
    assert given(team.owner) == [(codes(query)[0], "not_relevant")]


def test_leaving_waits_for_verdicts_on_their_way(query, seat):
    line = Slow(seat.page, VERDICTS)
    seat.key("1", "Enter")
    with seat.page.expect_navigation(url=f"**{query.get_absolute_url()}"):
        line.mend()
    seat.sees("2 candidates wait for your verdict.")


def held_back(seat, button):
    seat.tab_to(button).key("Enter")
    expect(seat.page.locator("#unsaved a")).to_be_focused()


def test_a_query_is_not_submitted_while_a_verdict_on_it_is_unsent(team, query, seat):
    team.complete(query)
    line = Cut(seat.context, VERDICTS)
    unsaved(open_bench(seat, query, "103").key("1"), "offline").enter()
    held_back(seat, "button:text('Submit for review')")
    assert fresh(query).state == "judging"

    line.mend()
    expect(seat.page.locator("#unsaved")).to_be_hidden()
    seat.enter("button:text('Submit for review')").sees("The query is submitted for review.")
    assert query.candidates.get(code="103").first == "relevant"


def test_a_query_is_not_signed_off_while_a_verdict_on_it_is_unsent(team, sit):
    query = team.agree(team.submit(locked(team)))
    seat = open_bench(sit("reviewer"), query, "103")
    line = Cut(seat.context, VERDICTS)
    unsaved(seat.key("1"), "offline").enter()
    for confirmation in ("wording", "language", "completeness"):
        seat.tick(f"[name=confirmed][value={confirmation}]")
    held_back(seat, "button:text-is('Sign off')")

    line.mend()
    expect(seat.page.locator("#unsaved")).to_be_hidden()
    seat.enter("button:text-is('Sign off')").sees("The verdicts changed after you opened this page.")
    assert fresh(query).state == "disputed"


def test_a_verdict_that_the_browser_will_not_keep_is_not_given(team, query, seat):
    first = codes(query)[0]
    seat.page.evaluate("""() => {
        for (let size = 2 ** 22, n = 0; size >= 1; ) {
            try { localStorage.setItem(`filler.${n++}`, "x".repeat(size)); } catch { size /= 2; }
        }
    }""")
    shows(seat.key("1").sees("This browser would not keep the verdict"), first)
    expect(seat.page.locator("#tally")).to_have_text("0 / 3")

    seat.page.evaluate("localStorage.clear()")
    seat.key("2").saved()
    expect(seat.page.locator("#no-storage")).to_be_hidden()
    assert given(team.owner) == [(first, "not_relevant")]


def test_with_storage_switched_off_candidates_can_be_read_but_not_judged(team, query, seat):
    seat.page.add_init_script("Object.defineProperty(window, 'localStorage', { value: null })")
    seat.page.reload()
    shows(seat.key("ArrowRight"), codes(query)[1]).key("1").sees("This browser would not keep the verdict")
    assert given(team.owner) == []


def test_a_verdict_left_over_from_another_store_at_this_address_is_not_sent(team, query, seat):
    line = Cut(seat.page, VERDICTS)
    unsaved(seat.key("1"), "offline")
    User.objects.filter(pk=team.owner.pk).update(joined_at=timezone.now())  # The same id, in a new store.
    seat.page.reload()
    line.mend()
    seat.key("2").saved()
    assert given(team.owner) == [(codes(query)[0], "not_relevant")]
