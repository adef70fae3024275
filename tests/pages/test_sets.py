import pytest

from annotation import sets
from annotation.models import Release, RelevanceSet, Slot
from tests.pages.checks import nothing_changes
from tests.store import drop_indexes
from tests.team import ANSWERS, WORDINGS

RELEASES = "/sets/laws/releases/"


def test_a_new_set_has_25_slots_in_each_language_and_a_template(admin):
    form = admin.open("/new-set/").form("Save")
    boards = [form.send(title="Законы", slug="laws") for _click in range(2)]
    assert [board.url for board in boards] == ["/sets/laws/"] * 2
    assert len(boards[0].form("Assign").boxes["slots"]) == Slot.objects.count() == 50
    records = admin.open("/sets/laws/relevance-set-v1.template.json").json()
    assert (records[0]["id"], records[-1]["id"]) == ("ru-01", "ky-25")


def test_settings_change_neither_the_short_name_nor_a_quota_below_a_query(superuser, locked):
    with nothing_changes():
        page = superuser.open("/sets/laws/settings/").press("Save", quota_ru=0, title="Новое")
    assert (page.status, "ru-01 is past the new quota" in page.text) == (400, True)
    superuser.post("/sets/laws/settings/", **page.form("Save").values | {"slug": "other", "quota_ru": 2})
    assert RelevanceSet.objects.values_list("slug", "title").get() == ("laws", "Новое")


def test_stale_settings_get_a_conflict_that_keeps_what_was_typed(admin, superuser, laws):
    stale = admin.open("/sets/laws/settings/")
    superuser.open("/sets/laws/settings/").press("Save", pool_depth=20)
    with nothing_changes():
        page = stale.press("Save", title="Новое")
    assert (page.status, page.form("Save")["title"]) == (409, "Новое")
    page.press("Save")
    assert RelevanceSet.objects.get().title == "Новое"


def test_an_assignment_covers_every_ticked_slot_or_none(team, admin, laws, approved):
    board = admin.open(laws)
    ticked = board.form("Assign").boxes["slots"]
    with nothing_changes():
        page = board.press("Assign", slots=ticked, owner=team.third.pk)
    assert "ru-01: The query is approved" in page.text
    assert (page.form("Assign").values["slots"], page.form("Assign")["owner"]) == (ticked, str(team.third.pk))
    page.press("Assign", slots=ticked[1:])
    assert [slot.owner for slot in laws.slots.all()] == [team.owner, team.third]


def test_only_an_admin_assigns_and_freezes(owner, engineer, slot, ready):
    for browser in (owner, engineer):
        assert not browser.open(ready).offers("Assign")
        assert not browser.open(RELEASES).offers("Freeze")
        with nothing_changes():
            assert browser.post("/sets/laws/", slots=slot.pk, reviewer="nobody").status == 403
            assert browser.post(RELEASES, number=1).status == 403


def test_the_board_filters_by_state(owner, locked):
    judging, open_ = (owner.open(f"/sets/laws/?state={state}").text for state in ("judging", "open"))
    assert (locked.wording in judging, "ky-01" in judging) == (True, False)
    assert (locked.wording in open_, "ky-01" in open_) == (False, True)


def test_a_superuser_cannot_freeze_24_and_25(team, superuser):
    laws = team.new_set(quotas={"ru": 25, "ky": 25})
    for slot in laws.slots.exclude(language="ru", number=25):
        team.approve(slot, f"{WORDINGS[slot.language_id]} {slot.number}", [ANSWERS[slot.language_id]])
    with nothing_changes():
        page = superuser.open(RELEASES).press("Freeze")
    assert page.status == 400
    assert "The quota for ru is not met: 24 of 25. ru-25 is not approved: Open." in page.text
    assert "quota for ky" not in page.text


def test_a_dispute_that_opened_after_the_page_did_stops_the_freeze(team, superuser, approved, ready):
    tab = superuser.open(RELEASES)
    assert "Every slot is approved" in tab.text
    team.dispute(approved, "101")
    with nothing_changes():
        page = tab.press("Freeze")
    assert (page.status, "ru-01 is not approved: Disputed." in page.text) == (400, True)


def test_a_search_that_does_not_answer_stops_the_freeze(superuser, ready):
    drop_indexes()
    with nothing_changes():
        assert "The current system does not answer" in superuser.open(RELEASES).press("Freeze").text


def test_a_freeze_sent_twice_or_from_two_tabs_makes_one_release(admin, superuser, ready):
    form, other_tab = admin.open(RELEASES).form("Freeze"), superuser.open(RELEASES)
    assert [form.send().url for _click in range(2)] == [f"{RELEASES}1/"] * 2
    conflict = other_tab.press("Freeze")
    assert (conflict.status, conflict.press("Freeze").status, Release.objects.count()) == (409, 400, 1)


@pytest.mark.parametrize("url", ["/sets/", "/sets/laws/", RELEASES, "/sets/laws/history/", "/jobs/"])
def test_a_list_makes_as_many_sql_queries_for_a_larger_set(team, superuser, approved, release, url):
    laws = release.set
    team.dispute(approved, "101")
    small = superuser.sql_queries(url)
    team.sign(team.judge(team.reviewer, approved, "101", "relevant"))
    sets.save_set(team.admin, laws, {"ru": 3, "ky": 1})
    for slot in laws.slots.filter(number__gt=1):
        team.approve(slot, f"срок отпуска {slot.number}")
    team.freeze(laws)
    team.new_set("next")
    sets.save_set(team.admin, laws, {"ru": 9, "ky": 9})
    assert superuser.sql_queries(url) == small
