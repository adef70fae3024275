from annotation import assignment, drafting, policy, review
from tests.team import fresh


def seeing(team, query):
    return {name for name, user in vars(team).items() if policy.sees_verdicts(user, fresh(query))}


def test_an_open_review_hides_verdicts_from_nobody(team, submitted):
    assert seeing(team, submitted) == set(vars(team))


def test_blind_verdicts_are_hidden_from_whoever_could_yet_review_them(team, blind):
    never_review = {"owner", "admin", "engineer"}
    assert seeing(team, blind) == never_review
    assert seeing(team, team.agree(blind)) == never_review | {"reviewer"}
    query = team.sign(blind)
    assert seeing(team, query) == set(vars(team))
    review.reopen(team.admin, query, query.revision, "Ошибка")
    assignment.assign(team.admin, query.slot, team.owner, team.third)
    assert seeing(team, query) == never_review


def test_withdrawal_does_not_reveal_blind_verdicts(team, blind):
    drafting.withdraw(team.superuser, blind, blind.revision, "Повтор")
    assert "superuser" not in seeing(team, blind)


def test_a_withdrawn_query_that_was_revealed_stays_hidden_from_the_slots_next_reviewer(team, blind):
    query = team.agree(blind)
    drafting.withdraw(team.owner, query, query.revision, "Повтор")
    assignment.assign(team.admin, query.slot, team.owner, team.third)
    assert "third" not in seeing(team, query)
