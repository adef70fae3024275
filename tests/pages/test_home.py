from annotation import assignment, disputes, review
from tests.pages.browsing import Browser
from tests.team import fresh, person

HEADINGS = ["Returned to you", "Disputes that wait", "Judging", "Waiting for your", "Drafts", "Open slots"]


def test_my_work_comes_in_order_of_urgency_and_next_opens_the_first(team, owner):
    _open, draft, to_review, judging, disputed, returned = team.new_set(quotas={"ru": 6}).slots.all()
    query = team.submit(team.lock(returned, "отпуск 1"))
    review.send_back(team.reviewer, query, query.revision, "Проверьте.")
    team.dispute(team.submit(team.lock(disputed, "отпуск 2")), "101")
    team.lock(judging, "отпуск 3")
    team.submit(team.lock(to_review, "отпуск 4", by=team.third))
    team.draft(draft, "отпуск 5")
    listed = owner.open("/").text.partition("See what to mend")[2]
    marks = [mark for n, heading in enumerate(HEADINGS) for mark in (heading, f"ru-0{6 - n}")]
    assert sorted(marks, key=listed.index) == marks
    assert owner.open("/next/").url == query.get_absolute_url()


def test_next_follows_a_query_through_its_steps(team, owner, reviewer):
    slot = team.new_set(quotas={"ru": 1}).slots.get()

    def places():
        return [who.open("/next/").url for who in (owner, reviewer)]

    assert places() == [slot.get_absolute_url()] * 2
    query = team.lock(slot)
    page, workbench = query.get_absolute_url(), f"/queries/{query.pk}/judge/"
    assert places() == [workbench, "/"]
    team.judge_all(team.owner, query, ["101"])
    assert places() == [page, "/"]
    team.submit(query)
    assert places() == ["/", workbench]
    team.dispute(query, "101")
    assert places() == [page, "/"]
    disputes.comment(team.owner, query.candidates.get(code="101"), "Ответ в статье 1.")
    assert places() == ["/", page]
    team.sign(team.judge(team.reviewer, query, "101", "relevant"))
    assert places() == ["/", "/"]


def test_next_returns_to_the_query_touched_last(team, owner):
    first, second = (team.lock(slot) for slot in team.new_set().slots.all())
    assert owner.open("/next/").url == f"/queries/{second.pk}/judge/"
    owner.judge(first, "101", "relevant")
    assert owner.open("/next/").url == f"/queries/{first.pk}/judge/"


def test_assigned_slots_come_before_free_ones_and_only_in_languages_one_reads(team):
    slots = list(team.new_set(quotas={"ru": 1, "ky": 3}).slots.all())
    reader = person("reader", ["ky"], is_annotator=True)
    assignment.assign(team.admin, slots[3], reader, None)
    assignment.assign(team.admin, slots[1], None, reader)
    offered = [href for href in Browser(reader).open("/").attribute("href") if href.startswith("/slots/")]
    assert offered[1:] == [slots[3].get_absolute_url(), slots[2].get_absolute_url()]


def test_a_past_owner_is_not_asked_to_review(team, superuser, slot):
    query = team.lock(slot, by=team.superuser)
    assignment.assign(team.admin, slot, team.owner, None)
    assert team.submit(fresh(query)).state == "in_review"
    assert query.wording not in superuser.open("/").text


def test_an_admin_is_told_of_an_empty_corpus(admin):
    assert "There are no acts to search yet" in admin.open("/").text


def test_an_admin_is_told_when_a_set_is_ready_to_freeze(team, admin, ready):
    assert "Ready to freeze" in admin.open("/").text
    team.freeze(ready)
    assert "Ready to freeze" not in admin.open("/").text


def test_my_work_makes_as_many_sql_queries_for_more_work(team, superuser):
    def add_work(slug):
        mine, submitted, theirs, _open = team.new_set(slug, {"ru": 4}).slots.all()
        team.lock(mine, "отпуск 1", by=team.superuser)
        team.submit(team.lock(submitted, "отпуск 2", by=team.superuser))
        team.submit(team.lock(theirs, "отпуск 3"))
        return superuser.sql_queries("/")

    assert add_work("first") == add_work("second")
