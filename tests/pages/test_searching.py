from core.models import AuditEvent
from tests.pages.checks import nothing_changes
from tests.store import drop_indexes


def test_a_search_lists_acts_that_open_in_the_reader_and_is_logged(team, engineer):
    page = engineer.open("/search/").press("Search", text="лицензия такси")
    [found] = [href for href in page.attribute("href") if href.startswith("/read/")]
    assert "лицензии на такси" in engineer.open(found).text
    event = AuditEvent.objects.get(action="search.free")
    assert (event.actor, event.after) == (team.engineer, '{"text":"лицензия такси"}')


def test_a_drafts_wording_is_refused_until_the_lock_even_to_a_superuser(team, superuser, slot):
    query = team.draft(slot)
    for text in (query.wording, f"  {query.wording.upper()}?!"):
        with nothing_changes():
            page = superuser.open("/search/").press("Search", text=text)
        assert (page.status, "/read/" in page.html, page.form("Search")["text"]) == (400, False, text)
    superuser.step(query, "withdraw", text="Заново.")
    team.lock(slot)
    assert "/read/" in page.press("Search").html


def test_a_failed_search_is_an_error_and_not_an_empty_result(team, engineer):
    assert "Nothing was found" in engineer.open("/search/").press("Search", text="кит").text
    drop_indexes()
    page = engineer.open("/search/").press("Search", text="кит")
    assert (page.status >= 400, "Nothing was found" in page.text) == (True, False)
