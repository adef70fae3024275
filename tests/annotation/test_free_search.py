import json

from annotation import free_search
from core.errors import Forbidden
from core.models import AuditEvent
from search import systems
from search.ranking import Question
from tests.annotation.records import refused


def best(actor, text):
    [ranking] = free_search.search(actor, [systems.current()], Question(text))
    return ranking.matches[0].id


def test_a_free_search_is_logged(team):
    assert best(team.engineer, "такси") == "103"
    event = AuditEvent.objects.get(action="search.free")
    assert (event.actor, json.loads(event.after)) == (
        team.engineer,
        {"text": "такси", "systems": ["lexical v1"]},
    )


def test_an_annotator_has_no_free_search(team):
    systems.current()  # Its first use is recorded.
    with refused("engineer", Forbidden):
        best(team.owner, "такси")


def test_the_wording_of_a_draft_is_refused_however_it_is_typed(team, slot):
    team.draft(slot)
    with refused("not locked yet"):
        best(team.superuser, "Срок  ЕЖЕГОДНОГО от\u00adпуска?")


def test_locked_wording_may_be_searched(team, locked):
    assert best(team.admin, locked.wording) == "101"
