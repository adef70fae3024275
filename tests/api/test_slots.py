from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.api.calling import SET, Api, error
from tests.pages.checks import nothing_changes


def holders(api, **filters):
    listed = api.get(f"{SET}slots/", filters).json()["results"]
    return {slot["id"]: (slot["owner"], slot["reviewer"]) for slot in listed}


def test_an_assignment_changes_only_the_places_that_it_names(people):
    people.new_set()
    api, assign = Api(people.admin), f"{SET}slots/assign/"
    assert api.post(assign, slots=["ru-01", "ky-01"], owner="owner", reviewer="reviewer").status_code == 204
    api.post(assign, slots=["ky-01"], reviewer=None)
    assert holders(api) == {"ru-01": ("owner", "reviewer"), "ky-01": ("owner", None)}
    assert holders(api, reviewer="reviewer").keys() == {"ru-01"}
    api.post(f"{SET}slots/balance/", slots=["ky-01"])
    assert holders(api, language="ky") == {"ky-01": ("owner", "superuser")}


def test_an_assignment_obeys_the_rules_on_every_slot_or_changes_none(team, locked):
    api, assign = Api(team.admin), f"{SET}slots/assign/"
    with nothing_changes():
        assert error(api.post(assign, slots=["ky-01", "ru-01"], reviewer="owner")) == (400, "refused")
        assert error(api.post(assign, slots=["ky-01", "ky-02"], owner="owner")) == (400, "refused")
        assert error(api.post(assign, slots=["ky-01"], owner="nobody")) == (400, "invalid")
        assert error(api.post(assign, slots=[], owner="owner")) == (400, "invalid")


def test_a_slot_names_its_live_query_and_state(team, locked):
    [slot] = Api(team.third).get(f"{SET}slots/?state=judging").json()["results"]
    assert (slot["id"], slot["query"]) == ("ru-01", locked.pk)


def test_a_long_list_comes_in_pages_at_a_fixed_number_of_statements(people):
    people.new_set(quotas={"ru": 130})
    api = Api(people.admin)
    api.post(f"{SET}slots/assign/", slots=["ru-01", "ru-02"], owner="owner")
    with CaptureQueriesContext(connection) as statements:
        first = api.get(f"{SET}slots/").json()
    assert len(statements) == 4
    last = api.get(first["next"]).json()
    assert (first["count"], len(first["results"]), last["results"][-1]["id"]) == (130, 100, "ru-130")
