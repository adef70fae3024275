import pytest

from annotation import assignment, dossier
from annotation.forms.steps import STEPS
from annotation.models import Comment, Query, Retrieval, SignOff
from search import indexing
from tests.pages.checks import ALL_CONFIRMED, NEED, nothing_changes
from tests.store import drop_indexes
from tests.team import fresh

SIGN, SUBMIT = "Sign off", "Submit for review"


def forge_sign_off(browser, query):
    shown = dossier.read(fresh(query)).digest()
    return browser.step(query, "sign-off", shown=shown, confirmed=ALL_CONFIRMED)


def test_two_people_take_a_query_from_its_lock_to_approval(owner, reviewer, locked):
    for item in owner.pool(locked)["items"]:
        owner.judge(locked, item["code"], "relevant" if item["code"] == "101" else "not_relevant")
    page = owner.open(locked)
    assert "составляет" in page.form("Search", purpose="key_terms")["text"]
    for purpose in ("short", "legal", "key_terms"):
        page = page.form("Search", purpose=purpose).send(text="отпуск")
    assert "With the reviewer" in page.press("I have checked").press(SUBMIT).text
    reviewer.judge(locked, "101", "relevant")
    page = reviewer.open(locked)
    shown = page.form(SIGN)["shown"]
    assert "The query is approved" in page.press(SIGN, confirmed=page.form(SIGN).boxes["confirmed"]).text
    assert (fresh(locked).state, SignOff.objects.get().digest) == ("approved", shown)


def test_submit_lists_all_that_is_left(team, superuser, slot):
    query = team.lock(slot, by=team.superuser)
    with nothing_changes():
        page = superuser.step(query, "submit")
    assert page.status == 400
    for left in ("Short variant.", "act number.", "relevant documents.", "not confirmed", "3 candidates are"):
        assert left in page.text


@pytest.mark.parametrize(("verdict", "words"), [("unsure", "unsure"), ("not_relevant", "No document is")])
def test_submit_needs_a_relevant_document_and_no_doubt(owner, completed, verdict, words):
    tab = owner.open(completed)
    owner.judge(completed, "101", verdict)
    with nothing_changes():
        page = tab.press(SUBMIT)
    assert (page.status, words in page.text) == (400, True)


def test_a_variant_search_cannot_look_ahead_for_a_draft(team, superuser):
    first, second = team.new_set(quotas={"ru": 2}).slots.all()
    query = team.lock(first, by=team.superuser)
    team.draft(second, "график поливной воды", by=team.superuser)
    with nothing_changes():
        page = superuser.open(query).press("Search", text="График поливной воды?")
    assert (page.status, "not locked yet" in page.text) == (400, True)


def test_an_act_is_added_by_alias_or_link_and_one_that_the_corpus_lacks_is_flagged(owner, locked):
    with nothing_changes():
        assert owner.step(locked, "add", code="https://example.org/5").status == 400
    assert owner.open(locked).press("Add", code="9-1").attribute("data-candidate") == ["101"]
    page = owner.open(locked).press("Add", code="https://cbd.minjust.gov.kg/555/edition/1/ru")
    assert (page.attribute("data-candidate"), "Missing from the index" in page.text) == (["555"], True)


def test_a_failed_search_blocks_submit_until_it_is_retried(owner, completed):
    drop_indexes()
    page = owner.open(completed).press("Search", text="вода")
    assert "A search on lexical v1 failed" in page.text
    assert page.press(SUBMIT).status == 400
    indexing.request_rebuild(None)
    assert "failed" not in page.press("Retry").text
    assert completed.candidates.filter(code="a.pdf").exists()


def test_only_an_admin_waives_a_failed_search_and_it_stays_on_the_record(owner, admin, completed):
    drop_indexes()
    assert not owner.open(completed).press("Search", text="вода").offers("Waive this search")
    with nothing_changes():
        assert owner.step(completed, "waive", retrieval=Retrieval.objects.last().pk, text="Да").status == 403
    admin.open(completed).press("Waive this search", text="Индекс потерян.")
    page = owner.open(completed)
    assert "admin waived a failed search on lexical v1. Индекс потерян." in page.text
    assert page.press(SUBMIT).status == 200


def test_a_superuser_cannot_sign_their_own_query(team, superuser, slot):
    query = team.agree(team.submit(team.lock(slot, by=team.superuser)))
    assert not superuser.open(query).offers(SIGN)
    with nothing_changes():
        page = forge_sign_off(superuser, query)
    assert (page.status, "You have owned this query" in page.text) == (403, True)


def test_a_past_owner_neither_becomes_the_reviewer_nor_signs(team, superuser, third, slot):
    query = team.complete(team.lock(slot, by=team.superuser))
    superuser.open(slot.set).press("Assign", slots=[slot.pk], owner=team.third.pk)
    assert third.step(query, "submit").status == 400
    third.open(query).press("Confirm these verdicts").press(SUBMIT)
    assert fresh(query).state == "in_review"
    with nothing_changes():
        board = superuser.open(slot.set).press("Assign", slots=[slot.pk], reviewer=team.superuser.pk)
        assert "never owned the query" in board.text
        assert superuser.judge(query, "101", "relevant").status == 403
        assert forge_sign_off(superuser, query).status == 403


def test_no_step_is_open_to_a_bystander_and_none_but_steering_to_a_superuser(third, superuser, agreed):
    data = {
        **NEED,
        "text": "Текст",
        "purpose": "short",
        "code": "a.pdf",
        "verdict": "not_relevant",
        "seen": 1,
    }
    data |= {"shown": dossier.read(agreed).digest(), "confirmed": ALL_CONFIRMED}
    data |= {"candidate_id": agreed.candidates.first().pk, "retrieval": Retrieval.objects.first().pk}
    with nothing_changes():
        assert {third.step(agreed, name, **data).status for name in STEPS} == {403}
        others = STEPS.keys() - {"withdraw", "reopen", "retry", "waive"}
        assert {superuser.step(agreed, name, **data).status for name in others} == {403}


def test_sign_off_needs_the_reviewers_own_verdict_and_each_confirmation(reviewer, submitted):
    with nothing_changes():
        page = reviewer.open(submitted).press(SIGN, confirmed=["wording"])
    assert (page.status, page.text.count("Not confirmed:")) == (400, 2)
    assert "needs the reviewer's own verdict" in page.text


def test_sign_off_is_for_exactly_what_was_shown(owner, reviewer, agreed):
    tab = reviewer.open(agreed)
    owner.judge(agreed, "102", "not_relevant", reason="nearby_topic")
    with nothing_changes():
        conflict = tab.press(SIGN, confirmed=ALL_CONFIRMED)
    assert (conflict.status, "A nearby topic" in conflict.text) == (409, True)
    conflict.press(SIGN, confirmed=ALL_CONFIRMED)
    assert fresh(agreed).state == "approved"


def test_only_agreement_closes_a_dispute(owner, reviewer, superuser, submitted):
    reviewer.judge(submitted, "102", "relevant")
    page = reviewer.open(submitted).press("Send", text="Здесь тоже есть ответ.")
    assert page.attribute("data-dispute") == ["102"]
    reviewer.judge(submitted, "101", "relevant")
    with nothing_changes():
        assert "1 dispute is open" in forge_sign_off(reviewer, submitted).text
        assert not superuser.open(submitted).offers("I now say relevant")
        assert superuser.judge(submitted, "102", "relevant").status == 403
    page = owner.open(submitted).press("I now say relevant")
    assert (page.attribute("data-dispute"), fresh(submitted).state) == ([], "in_review")
    assert "Settled dispute" in page.text


def test_an_act_that_the_reviewer_adds_opens_a_dispute(owner, reviewer, submitted):
    reviewer.open(submitted).press("Add", code="a.pdf")
    assert owner.open(submitted).attribute("data-dispute") == ["a.pdf"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda browser, query: browser.judge(query, "102", "relevant"),
        lambda browser, query: browser.open(query).press("Change the need", need="Другая потребность"),
        lambda browser, query: browser.open(query).press("Reopen for correction", text="Ошибка."),
        lambda browser, query: browser.step(query, "add", code="a.pdf"),
        lambda browser, query: browser.step(query, "search", purpose="short", text="вода"),
    ],
    ids=["verdict", "need", "reopen", "add", "search"],
)
def test_an_edit_after_sign_off_voids_it_even_by_a_superuser(team, superuser, slot, edit):
    query = team.sign(team.agree(team.submit(team.lock(slot, by=team.superuser))))
    assert edit(superuser, query).status == 200
    assert fresh(query).state != "approved"
    assert SignOff.objects.get().voided_at


def test_an_untouched_need_of_several_lines_voids_nothing(team, owner, locked):
    owner.open(locked).press("Change the need", need="Первая строка.\r\nВторая строка.")
    query = team.sign(team.agree(team.submit(locked)))
    owner.open(query).press("Change the need")
    assert fresh(query).state == "approved"


def test_a_stale_step_keeps_its_text_and_works_when_sent_again(owner, locked):
    tab = owner.open(locked)
    owner.open(locked).press("Change the need", need="Другая потребность")
    with nothing_changes():
        conflict = tab.form("Search", purpose="legal").send(text="трудовой кодекс")
    assert conflict.status == 409
    conflict.press("Search")
    assert locked.searches.get(purpose="legal").text == "трудовой кодекс"


def test_a_note_survives_the_loss_of_the_review(team, reviewer, agreed):
    tab = reviewer.open(agreed)
    assignment.assign(team.admin, agreed.slot, team.owner, team.third)
    page = tab.press("Return to the owner", text="Долгое замечание.")
    assert (page.status, page.form("Return to the owner")["text"]) == (403, "Долгое замечание.")


def test_a_step_sent_twice_has_one_effect_and_no_error(team, owner, reviewer, completed):
    def twice(form, **typed):
        first = form.send(**typed)
        with nothing_changes():
            second = form.send(**typed)
        assert (first.status, second.status, second.url) == (200, 200, first.url)

    twice(owner.open(completed).form(SUBMIT))
    twice(reviewer.open(completed).form("Return to the owner"), text="Проверьте ещё раз.")
    twice(owner.open(completed).form(SUBMIT))
    reviewer.judge(completed, "101", "not_relevant")
    twice(reviewer.open(completed).form("Send"), text="Не согласен.")
    twice(reviewer.open(completed).form("I now say relevant"))
    twice(reviewer.open(completed).form(SIGN), confirmed=ALL_CONFIRMED)
    twice(owner.open(completed).form("Withdraw the query"), text="Тема устарела.")
    assert (Comment.objects.count(), SignOff.objects.count()) == (2, 1)


def test_a_query_entered_again_shows_its_reviewer_the_withdrawn_one(team, owner, reviewer, locked):
    assert owner.open(locked).press("Withdraw the query", text="Опечатка.").offers("Lock and search")
    again = team.submit(team.lock(locked.slot, "срок отпуска"))
    assert f"{locked.wording} (its results had been opened) — Опечатка." in reviewer.open(again).text
    assert Query.objects.count() == 2


def test_the_page_makes_as_many_sql_queries_for_a_larger_pool(team, reviewer, submitted):
    def contest(*codes):
        for code in codes:
            reviewer.step(submitted, "add", code=code)
            team.dispute(submitted, code)
        return [reviewer.sql_queries(f"/queries/{submitted.pk}/{tail}") for tail in ("", "pool/")]

    assert contest("a.pdf") == contest("007", "008", "555")
