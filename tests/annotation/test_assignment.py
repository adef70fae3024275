from annotation import assignment, dossier, judging
from core import accounts
from core.errors import Forbidden
from tests.annotation.records import refused
from tests.team import fresh, person


def test_only_an_admin_assigns(team, slot):
    with refused("admin", Forbidden):
        assignment.assign(team.owner, slot, team.owner, team.reviewer)


def test_both_people_are_annotators_who_read_the_language(team, slot):
    kyrgyz = person("kyrgyz", ["ky"], is_annotator=True)
    with refused("ru-01: admin is not.*\nru-01: kyrgyz is not"):
        assignment.assign(team.admin, slot, team.admin, kyrgyz)


def test_one_person_cannot_hold_both_parts(team, slot):
    with refused("never owned"):
        assignment.assign(team.superuser, slot, team.superuser, team.superuser)


def test_the_assigned_reviewer_cannot_take_the_open_slot(team, slot):
    assignment.assign(team.admin, slot, None, team.superuser)
    with refused("owner", Forbidden):
        team.draft(slot, by=team.superuser)


def test_a_past_owner_never_reviews_the_query(inline, team, slot):
    query = team.submit(team.lock(slot, by=team.superuser))
    with refused("never owned"):
        assignment.assign(team.superuser, slot, team.owner, team.superuser)
    assignment.assign(team.superuser, slot, team.owner, None)
    query = team.submit(query)
    with refused("owner or its reviewer", Forbidden):
        team.judge(team.superuser, query, "101", "relevant")
    with refused("You have owned", Forbidden):
        team.sign(query, by=team.superuser)


def test_a_new_owner_confirms_every_verdict_before_submitting(team, agreed):
    assignment.assign(team.admin, agreed.slot, team.third, team.reviewer)
    query = fresh(agreed)
    with refused("3 candidates"):
        judging.submit(team.third, query, query.revision)
    with refused("owner", Forbidden):
        judging.confirm_verdicts(team.owner, query, query.revision, dossier.read(query).digest())
    judging.confirm_verdicts(team.third, query, query.revision, dossier.read(query).digest())
    judging.submit(team.third, query, query.revision)
    assert team.sign(query).sign_offs.get().owner == team.third


def test_a_new_reviewer_inherits_no_verdict(team, agreed):
    assignment.assign(team.admin, agreed.slot, team.owner, team.third)
    with refused("own verdict"):
        team.sign(agreed, by=team.third)


def test_a_reviewer_who_becomes_the_owner_leaves_no_second_verdict_behind(team, agreed):
    assignment.assign(team.admin, agreed.slot, team.reviewer, team.third)
    query = team.submit(agreed)
    with refused("own verdict"):
        team.sign(query, by=team.third)


def test_a_new_blind_reviewer_starts_blind(team, blind):
    assignment.assign(team.admin, team.agree(blind).slot, team.owner, team.third)
    query = fresh(blind)
    assert (query.in_blind_pass, len(dossier.read(query).unreviewed)) == (True, 3)


def test_a_reassignment_that_would_leave_no_reviewer_is_refused(team, locked):
    for other in (team.third, team.superuser):
        accounts.save_person(None, other, [])
    with refused("nobody who may review"):
        assignment.assign(team.admin, locked.slot, team.reviewer, None)


def test_a_started_query_keeps_an_owner(team, locked):
    with refused("needs an owner"):
        assignment.assign(team.admin, locked.slot, None, None)


def test_an_approved_query_keeps_its_people(team, approved):
    with refused("Reopen it"):
        assignment.assign(team.superuser, approved.slot, team.owner, team.third)
