import pytest

from annotation import assignment, history, membership, oversight, work
from core.errors import Forbidden
from tests.api.calling import Api
from tests.pages.browsing import Browser
from tests.team import WORDINGS, person


def test_a_new_set_takes_everyone_active_and_nobody_who_joins_later(team, laws):
    late = person("late", is_annotator=True)
    assert (list(membership.sets_of(team.engineer)), list(membership.sets_of(late))) == ([laws], [])
    assert work.tasks(late) == []
    with pytest.raises(Forbidden):
        team.draft(laws.slots.first(), by=late)
    assert "not a member of any set" in Browser(late).open("/").text
    assert "in no set yet: late" in Browser(team.admin).open("/").text


def test_an_admin_sees_every_set_and_judges_only_as_a_member(team, submitted):
    membership.remove(team.admin, submitted.set, team.superuser)
    assert WORDINGS["ru"] in Browser(team.superuser).open(submitted).text
    with pytest.raises(Forbidden):
        team.judge(team.superuser, submitted, "101", "relevant")


def test_someone_who_is_removed_can_do_no_more_and_their_verdicts_stay(team, agreed):
    for member in (team.owner, team.reviewer):
        membership.remove(team.admin, agreed.set, member)
        assert work.tasks(member) == []
        assert WORDINGS["ru"] not in Browser(member).open("/").text
        with pytest.raises(Forbidden):
            team.judge(member, agreed, "101", "not_relevant")
    with pytest.raises(Forbidden):
        team.sign(agreed)
    membership.add(team.admin, agreed.set, [team.owner, team.reviewer])
    assert team.sign(agreed).state == "approved"
    told = [entry.changes for entry in history.entries(history.events(team.admin, agreed.set)[1:3])]
    assert told == [[("Members", "", "owner, reviewer")], [("Members", "reviewer", "")]]


def test_assigning_someone_adds_them_and_balancing_does_not(team, laws):
    for member in (team.reviewer, team.third, team.superuser):
        membership.remove(team.admin, laws, member)
    assert len(oversight.short_of_readers(laws)) == 2
    ru, ky = laws.slots.all()
    assignment.balance(team.admin, [ru])
    assert laws.slots.values_list("owner", "reviewer")[0] == (team.owner.pk, None)
    assignment.assign(team.admin, ky, team.third, None)
    assert set(laws.members.filter(is_annotator=True)) == {team.owner, team.third}


def test_only_an_admin_changes_the_members(team, laws):
    for step in (
        lambda: membership.add(team.owner, laws, []),
        lambda: membership.remove(team.engineer, laws, team.owner),
    ):
        with pytest.raises(Forbidden):
            step()


def test_members_are_chosen_and_changed_on_the_pages_and_in_the_api(team):
    admin, api = Browser(team.admin), Api(team.admin).client

    def members(slug):
        return [entry["username"] for entry in api.get(f"/api/v1/sets/{slug}/members/").json()["results"]]

    admin.open("/new-set/").press("Save", title="A", slug="a", members=[team.owner.pk, team.third.pk])
    admin.open("/sets/a/members/").press("Remove third").press("Add engineer")
    assert members("a") == ["engineer", "owner"]
    body = {"slug": "b", "title": "B", "members": ["owner", "third"]}
    assert api.post("/api/v1/sets/", body | {"members": ["x"]}, "application/json").status_code == 400
    api.post("/api/v1/sets/", body, "application/json")
    api.put("/api/v1/sets/b/members/reviewer/")
    api.delete("/api/v1/sets/b/members/owner/")
    assert members("b") == ["reviewer", "third"]
