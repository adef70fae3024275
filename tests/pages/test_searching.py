import json

from core.models import AuditEvent
from search import systems
from tests.pages.checks import nothing_changes
from tests.store import drop_indexes


def test_a_search_lists_acts_that_open_in_the_reader_and_is_logged(team, engineer):
    page = engineer.open("/search/").press("Search", text="лицензия такси")
    found, cutting = [href for href in page.attribute("href") if href.startswith("/read/")]
    assert "Статья 1. Лицензия" in engineer.open(cutting.removesuffix("#here")).text
    assert "лицензии на такси" in engineer.open(found).text
    event = AuditEvent.objects.get(action="search.free")
    assert (event.actor, json.loads(event.after)["text"]) == (team.engineer, "лицензия такси")


def test_systems_stand_side_by_side_with_their_tokens_and_stages(team, engineer):
    systems.save(None, "titles", "lexical", {"heading": 0, "text": 0})
    page = engineer.open("/search/").press("Search", text="лицензии", by="article")
    assert page.attribute("data-system") == ["lexical", "titles"]
    found, empty = page.text.split("titles v1")[-2:]
    assert ("лиценз" in found, "103#1" in found, "by words 1" in found) == (True, True, True)
    assert "Nothing was found" in empty


def test_a_filter_narrows_the_search(team, engineer):
    page = engineer.open("/search/").press("Search", text="срок отпуска", status="Утратил силу")
    assert ("Отпуск товаров" in page.text, "Ежегодный отпуск" in page.text) == (True, False)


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
    assert ("index is missing" in page.text, "Nothing was found" in page.text) == (True, False)
