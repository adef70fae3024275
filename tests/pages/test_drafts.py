import pytest

from annotation import drafting
from annotation.models import Candidate, Query
from core.models import Job
from tests.pages.checks import NEED, nothing_changes
from tests.team import WORDINGS, fresh

LOCK, SAVE = "Lock and search", "Save the draft"
TYPED = "Скока  дней ОТПУСКА положено??"


def test_a_draft_is_kept_verbatim_and_locking_it_opens_the_workbench(owner, slot):
    draft = owner.open(slot).press(SAVE, wording=TYPED)
    assert (draft.form(SAVE)["wording"], Candidate.objects.count()) == (TYPED, 0)
    workbench = draft.press(LOCK, **NEED)
    query = Query.objects.get()
    assert (query.wording, query.state, query.slot.owner) == (TYPED, "judging", owner.user)
    assert workbench.url == f"/queries/{query.pk}/judge/"
    assert workbench.attribute("data-candidate") == [query.candidates.first().code]


def test_the_lock_names_everything_that_is_missing(superuser, slot):
    with nothing_changes():
        page = superuser.open(slot).press(LOCK, wording=TYPED)
    assert (page.status, page.form(LOCK)["wording"]) == (400, TYPED)
    for missing in ("Describe the", "comes from", "kind of query", "law in force", "no closed material"):
        assert missing in page.text


def test_a_real_query_cannot_pass_as_a_sample(superuser, slot):
    with nothing_changes():
        assert superuser.open(slot).press(LOCK, wording=TYPED, **NEED | {"origin": "sample"}).status == 400


@pytest.mark.parametrize("who", ["owner", "superuser"])
def test_no_url_of_a_draft_shows_results_or_proposals(request, who, imported):
    browser, base = request.getfixturevalue(who), f"/queries/{imported.pk}/"
    pages = [browser.open(imported).press(SAVE, **NEED)]
    pages += [browser.open(base + tail) for tail in ("", "draft/", "judge/", "pool/", "search/")]
    pages += [browser.open(url) for url in ("/", "/next/", "/sets/laws/", "/sets/laws/history/")]
    pages.append(browser.post(f"/slots/{imported.slot_id}/check/", wording=imported.wording, need="отпуск"))
    assert {page.status for page in pages} == {200}
    with nothing_changes():
        steps = [
            browser.step(imported, "search", purpose="short", text="отпуск"),
            browser.step(imported, "add", code="102"),
            browser.step(imported, "submit"),
        ]
    assert {page.status for page in steps} == {409}
    for page in pages + steps:
        assert not any(trace in page.text for trace in ("a.pdf", "101", "Ежегодный отпуск")), page.url
        assert "a.pdf" not in page.html
    assert browser.pool(imported)["items"] == []
    assert not Job.objects.filter(kind="pool").exists()


def test_imported_labels_become_unjudged_candidates_at_the_lock(superuser, imported):
    superuser.open(imported).press(LOCK, **NEED)
    verdicts = {item["code"]: item["mine"]["verdict"] for item in superuser.pool(imported)["items"]}
    assert verdicts == {"101": "", "102": "", "103": "", "a.pdf": ""}
    with nothing_changes():
        assert superuser.open(imported).offers("Submit for review") is False
        assert superuser.step(imported, "submit").status == 400


def test_locked_wording_never_changes(superuser, slot):
    tab = superuser.open(slot).press(SAVE, wording=TYPED, **NEED)
    tab.press(LOCK)
    with nothing_changes():
        conflict = tab.press(SAVE, wording="другой вопрос")
        assert (conflict.status, conflict.form(SAVE)["wording"]) == (409, "другой вопрос")
        assert conflict.press(SAVE).status == 409
    superuser.step(Query.objects.get(), "need", wording="другой вопрос", **NEED | {"need": "Другое"})
    assert Query.objects.values_list("wording", "need").get() == (TYPED, "Другое")


def test_nobody_writes_in_another_persons_slot(team, superuser, slot):
    query = team.draft(slot)
    assert not superuser.open(query).offers(SAVE)
    with nothing_changes():
        assert superuser.step(query, "draft", wording=TYPED, lock="", **NEED).status == 403


def test_the_wording_of_a_live_query_is_refused_as_it_is_typed_and_on_saving(team, owner):
    first, second = team.new_set(quotas={"ru": 2}).slots.all()
    team.draft(first)
    again = f"{WORDINGS['ru'].upper()}!"
    with nothing_changes():
        assert "ru-01 has the same wording" in owner.post(f"/slots/{second.pk}/check/", wording=again).text
        assert "ru-01 has the same wording" in owner.open(second).press(SAVE, wording=again).text


def test_a_warning_must_be_answered_and_the_answer_is_remembered(owner, slot):
    with nothing_changes():
        warned = owner.open(slot).press(SAVE, wording=WORDINGS["ky"], **NEED)
        assert "looks like Kyrgyz" in warned.text
        assert warned.press(SAVE).status == 400
    saved = warned.press(SAVE, answered=warned.form(SAVE).boxes["answered"])
    assert saved.status == 200
    saved.press(LOCK)
    assert Query.objects.get().state == "judging"


def test_a_stale_tab_sees_what_was_saved_keeps_its_text_and_may_send_it_again(team, owner, slot):
    query = team.draft(slot)
    first, second = owner.open(query), owner.open(query)
    first.press(SAVE, wording="срок отпуска учителя")
    with nothing_changes():
        conflict = second.press(SAVE, wording=TYPED)
    assert (conflict.status, "срок отпуска учителя" in conflict.text) == (409, True)
    conflict.press(SAVE)
    assert fresh(query).wording == TYPED


def test_a_mistake_in_a_stale_tab_does_not_make_it_fresh(team, owner, slot):
    query = team.draft(slot)
    first, second = owner.open(query), owner.open(query)
    first.press(SAVE, wording="срок отпуска учителя")
    with nothing_changes():
        assert second.press(SAVE, need="я" * 5000).press(SAVE, need="Короче").status == 409


def test_the_second_of_two_people_in_one_slot_keeps_their_text_and_overwrites_nothing(owner, superuser, slot):
    late = superuser.open(slot)
    owner.open(slot).press(SAVE, wording=WORDINGS["ru"])
    with nothing_changes():
        conflict = late.press(SAVE, wording=TYPED)
        refused = conflict.press(SAVE)
    assert (conflict.status, refused.status, refused.form(SAVE)["wording"]) == (409, 403, TYPED)


def test_text_typed_into_a_draft_that_was_withdrawn_can_start_the_next_one(team, owner, slot):
    query = team.draft(slot)
    tab = owner.open(query)
    drafting.withdraw(team.admin, query, query.revision, "Не та тема.")
    conflict = tab.press(SAVE, wording=TYPED)
    assert (conflict.status, conflict.press(SAVE).status) == (409, 200)
    assert Query.objects.live().get().wording == TYPED


def test_a_lock_sent_twice_makes_one_query_and_one_search(owner, slot):
    form = owner.open(slot).form(LOCK)
    first = form.send(wording=TYPED, **NEED)
    with nothing_changes():
        second = form.send(wording=TYPED, **NEED)
    assert (second.status, second.url) == (200, first.url)
    assert Job.objects.filter(kind="pool").count() == 1
