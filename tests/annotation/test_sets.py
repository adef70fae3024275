import json

import pytest

from annotation import drafting, sets
from annotation.models import RelevanceSet
from core.errors import Forbidden
from tests.annotation.records import refused


def slot_ids(relevance_set):
    return [record["id"] for record in json.loads(sets.template(relevance_set))]


def test_quotas_make_the_slots_of_the_template(people):
    assert slot_ids(people.new_set(quotas={"ky": 1, "ru": 2})) == ["ru-01", "ru-02", "ky-01"]


def test_only_an_admin_saves_a_set(people):
    with refused("admin", Forbidden):
        sets.save_set(people.owner, RelevanceSet(slug="laws", title="Laws"), {"ru": 1})


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"quotas": {"ru": 0}}, "from 1 to"),
        ({"quotas": {"ru": 10_001}}, "from 1 to"),
        ({"quotas": {"xx": 1}}, "unknown"),
        ({"pool_depth": 0}, "greater than"),
        ({"slug": "a/b"}, "valid"),
    ],
)
def test_a_set_that_could_not_work_is_refused(people, fields, problem):
    with refused(problem):
        people.new_set(**fields)


def test_a_short_name_is_neither_reused_nor_changed(people):
    laws = people.new_set()
    with refused("exists already"):
        people.new_set()
    laws.slug = "other"
    with refused("never changes"):
        sets.save_set(people.admin, laws, {"ru": 1})


def test_a_quota_drops_only_open_slots_and_their_ids_come_back(team):
    laws = team.new_set(quotas={"ru": 2})
    last = laws.slots.last()
    query = team.draft(last)
    with refused("ru-02 is past the new quota"):
        sets.save_set(team.superuser, laws, {"ru": 1})
    drafting.withdraw(team.owner, query, query.revision, "Лишний")
    assert slot_ids(sets.save_set(team.admin, laws, {"ru": 1})) == ["ru-01"]
    with refused("owner", Forbidden):
        team.draft(last)
    assert slot_ids(sets.save_set(team.admin, laws, {"ru": 3})) == ["ru-01", "ru-02", "ru-03"]
    assert laws.slots.get(number=2) == last
