from annotation import free_search
from core.errors import Forbidden
from core.models import AuditEvent
from search import systems
from tests.annotation.records import refused


def test_a_free_search_is_logged(team):
    assert free_search.search(team.engineer, systems.current(), "такси")[0].code == "103"
    event = AuditEvent.objects.get(action="search.free")
    assert (event.actor, event.after) == (team.engineer, '{"text":"такси"}')


def test_an_annotator_has_no_free_search(team):
    version = systems.current()
    with refused("engineer", Forbidden):
        free_search.search(team.owner, version, "такси")


def test_the_wording_of_a_draft_is_refused_however_it_is_typed(team, slot):
    team.draft(slot)
    with refused("not locked yet"):
        free_search.search(team.superuser, systems.current(), "Срок  ЕЖЕГОДНОГО от\u00adпуска?")


def test_locked_wording_may_be_searched(team, locked):
    assert free_search.search(team.admin, systems.current(), locked.wording)[0].code == "101"
