"""Writing a query: the entry checks as one types, the Kyrgyz letters, and a stale tab."""

import pytest
from playwright.sync_api import expect

from annotation.models import Query
from tests.browser.bench import Slow
from tests.team import WORDINGS

CHECKS = "**/check/"


@pytest.fixture
def slots(team):
    return list(team.new_set(quotas={"ru": 2}).slots.all())


@pytest.fixture
def seat(sit, slots):
    seat = sit("owner")
    seat.page.goto(f"/slots/{slots[0].pk}/")
    return seat


def test_personal_data_is_caught_while_it_is_typed_and_nothing_is_stored(seat):
    seat.type("[name=wording]", "отпуск, звоните +996 555 123456").sees("This holds a phone number.")
    seat.type("[name=wording]", WORDINGS["ru"])
    expect(seat.page.locator("#findings")).to_have_text("")
    seat.type("[name=need]", "Ответ прислать на name@example.org").sees("This holds an e-mail address.")
    assert not Query.objects.exists()


def test_a_twin_is_named_while_it_is_typed(team, slots, seat):
    team.draft(slots[1])
    seat.type("[name=wording]", "ежегодный отпуск срок").sees("This may be the same need as ru-02")
    seat.type("[name=wording]", "Срок ежегодного отпуска?").sees("The query in ru-02 has the same wording.")
    expect(seat.page.locator("#findings input")).to_have_count(0)


def test_a_warning_holds_the_lock_back_until_it_is_answered(seat):
    seat.type("[name=wording]", WORDINGS["ky"]).sees("The wording looks like Kyrgyz")
    seat.type("[name=need]", "Размер платы за пастбище.")
    for choice in ("origin", "kind", "law", "public_only"):
        seat.tick(f"[name={choice}]")
    seat.enter("[name=lock]").sees("The wording looks like Kyrgyz")
    assert not Query.objects.exists()

    seat.tick("[name=answered]").enter("[name=lock]")
    assert (Query.objects.get().state, Query.objects.get().wording) == ("judging", WORDINGS["ky"])


def test_a_late_check_leaves_an_answer_and_the_focus_where_they_are(seat):
    seat.type("[name=wording]", WORDINGS["ky"]).sees("The wording looks like Kyrgyz")
    line = Slow(seat.page, CHECKS)
    with seat.page.expect_request(CHECKS):
        seat.type("[name=need]", "Плата по договору 123456789012.")
    seat.tick("[value^=language][name=answered]")
    line.mend()
    seat.sees("A long number here may be personal data.")
    answer = seat.page.get_by_label("The language is right")
    expect(answer).to_be_checked()
    expect(answer).to_be_focused()


@pytest.mark.parametrize("name", ["wording", "need"])
def test_the_letter_buttons_type_at_the_caret(seat, name):
    field = seat.page.locator(f"[name={name}]")
    seat.type(f"[name={name}]", "а.").key("ArrowLeft")
    for steps_back in (3, 2, 1):
        seat.key(*["Shift+Tab"] * steps_back, "Enter")
        expect(field).to_be_focused()
    expect(field).to_have_value("аңөү.")


@pytest.mark.parametrize("started", [False, True], ids=["open slot", "draft"])
def test_a_stale_tab_keeps_what_was_typed_and_shows_what_was_saved(team, slots, seat, sit, started):
    if started:
        team.draft(slots[0])
        seat.page.reload()
    other = sit(beside=seat)
    other.page.goto(seat.page.url)
    other.type("[name=wording]", "лицензия на такси").enter("[name=save]").sees("The draft is saved.")

    seat.type("[name=wording]", "график подачи поливной воды").type("[name=need]", "Когда подают воду.")
    seat.enter("[name=save]").sees("This was saved in the meantime: лицензия на такси")
    expect(seat.page.locator("[name=wording]")).to_have_value("график подачи поливной воды")
    expect(seat.page.locator("[name=need]")).to_have_value("Когда подают воду.")
    assert Query.objects.get().wording == "лицензия на такси"

    seat.enter("[name=save]").sees("The draft is saved.")
    assert Query.objects.get().need == "Когда подают воду."


def test_a_draft_that_was_open_across_a_new_login_is_still_checked_and_saved(seat, sit):
    seat.context.clear_cookies()
    sit("owner", beside=seat)
    seat.type("[name=wording]", "звоните +996 555 123456").sees("This holds a phone number.")
    seat.type("[name=wording]", WORDINGS["ru"]).enter("[name=save]").sees("The draft is saved.")
