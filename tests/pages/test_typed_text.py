"""Personal data is never kept, and what people type or the corpus holds stays text."""

import logging

import pytest
from django.contrib.sessions.models import Session

from annotation.models import Retrieval
from core.models import Job
from search.models import Edition, Fragment
from tests.pages.checks import ALL_CONFIRMED, NEED, nothing_changes
from tests.search.corpora import act, load
from tests.store import drop_indexes

PERSONAL = ["20101199900000", "+996000000000", "nobody@example.org", "AN0000000"]
MARKUP = """"'></textarea></title></script><blink/onload=x>"""


@pytest.fixture
def catches(caplog):
    """Sends a form with each kind of personal data in one field."""
    caplog.set_level(logging.DEBUG)

    def check(page, button, field, **others):
        jobs = Job.objects.count()
        for text in PERSONAL:
            with nothing_changes():
                refused = page.press(button, **others | {field: text})
            assert (refused.status, refused.form(button)[field]) == (400, text)
            assert "Remove it." in refused.text
            sessions = [session.get_decoded() for session in Session.objects.all()]
            assert text not in f"{caplog.text} {refused.url} {refused.response.cookies} {sessions}"
        assert Job.objects.count() == jobs

    return check


def test_a_draft_takes_no_personal_data(catches, superuser, slot):
    for button in ("Save the draft", "Lock and search"):
        for field in ("wording", "need"):
            catches(superuser.open(slot), button, field, wording="срок отпуска", **NEED)


@pytest.mark.parametrize("field", ["wording", "need"])
def test_the_live_check_warns_of_personal_data_and_does_not_repeat_it(caplog, owner, slot, field):
    caplog.set_level(logging.DEBUG)
    with nothing_changes():
        reply = owner.post(f"/slots/{slot.pk}/check/", **{"wording": "срок отпуска", field: PERSONAL[0]})
    assert "(ПИН)" in reply.text
    assert PERSONAL[0] not in reply.html + caplog.text


def test_no_step_of_the_owner_takes_personal_data(catches, team, superuser, slot):
    query = team.lock(slot, by=team.superuser)
    drop_indexes()
    page = superuser.open(query).press("Search", text="отпуск")
    assert Retrieval.objects.last().job.failed
    for button in ("Search", "Withdraw the query", "Waive this search"):
        catches(page, button, "text")
    catches(page, "Change the need", "need")
    catches(page, "Add", "code")


def test_no_step_of_the_reviewer_takes_personal_data(catches, team, superuser, submitted):
    superuser.judge(submitted, "101", "not_relevant")
    for button in ("Send", "Return to the owner"):
        catches(superuser.open(submitted), button, "text")
    superuser.open(submitted).press("I now say relevant").press("Sign off", confirmed=ALL_CONFIRMED)
    catches(superuser.open(submitted), "Reopen for correction", "text")


def test_neither_a_set_nor_the_free_search_takes_personal_data(catches, superuser, laws):
    catches(superuser.open("/new-set/"), "Save", "title", slug="next")
    catches(superuser.open("/sets/laws/settings/"), "Save", "title")
    catches(superuser.open("/search/"), "Search", "text")


def test_ambiguous_digits_only_warn(owner, locked):
    warned = owner.open(locked).press("Search", text="счёт 123456789")
    assert "may be personal data" in warned.text
    warned.press("Search", answered=warned.form("Search").boxes["answered"])
    assert locked.searches.last().text == "счёт 123456789"


def test_markup_in_any_text_stays_text_on_every_page(team, owner, reviewer, superuser):
    requisites = dict.fromkeys(["title", "type", "number", "authority", "status"], MARKUP)
    text = f"Глава 1. {MARKUP}\nСтатья 1. Отпуск {MARKUP}\nСрок отпуска {MARKUP}"
    load([act(f"x{MARKUP}", text, url=f"https://example.org/{MARKUP}", **requisites)])
    team.owner.name = MARKUP
    team.owner.save()
    pages = [superuser.open("/new-set/").press("Save", title=MARKUP, slug="s", quota_ru=1, quota_ky=0)]
    [slot] = [href for href in pages[0].attribute("href") if href.startswith("/slots/")]
    draft = owner.open(slot).press(
        "Save the draft", wording=f"срок отпуска {MARKUP}", **NEED | {"need": MARKUP}
    )
    pages += [draft, draft.press("Lock and search"), draft.press("Save the draft")]
    query = Retrieval.objects.get().search.query
    pages += [owner.open(query).press("Search", text=MARKUP), owner.open(query).press("Add", code=MARKUP)]
    team.submit(query, [MARKUP, f"x{MARKUP}"])
    pages.append(reviewer.open(query).press("Return to the owner", text=MARKUP))
    pages += [owner.open("/"), owner.open(query).press("Submit for review")]
    reviewer.judge(query, MARKUP, "not_relevant")
    pages.append(reviewer.open(query).press("Send", text=MARKUP))
    team.judge(team.reviewer, query, MARKUP, "relevant")
    release = team.freeze(team.sign(team.agree(query)).set)
    article, edition = Fragment.objects.last(), Edition.objects.get(title=MARKUP)
    urls = ["/", "/sets/", "/sets/s/", "/sets/s/history/", "/sets/s/settings/", "/sets/s/releases/", "/jobs/"]
    urls += ["/corpus/", f"/read/{article.pk}/", f"/queries/{query.pk}/judge/"]
    urls += [f"/candidates/{query.candidates.get(code=code).pk}/" for code in (MARKUP, f"x{MARKUP}")]
    pages += [superuser.open(place) for place in (*urls, query, release)]
    pages.append(superuser.open("/search/").press("Search", text=f"отпуск {MARKUP}"))
    pages += [owner.post(f"/editions/{edition.pk}/{part}/", terms=MARKUP) for part in ("outline", "reader")]
    pages.append(owner.post(f"/editions/{edition.pk}/around/", find="<blink"))
    pages += [owner.open(query).press("Withdraw the query", text=MARKUP), owner.open(query)]
    for page in pages:
        assert "blink" in page.text, page.url
        assert "<blink" not in page.html, page.url
        assert page.attribute("onload") == [], page.url
