from dataclasses import replace

import pytest

from annotation import assignment, disputes, dossier, drafting, judging, pooling, review
from core.errors import Forbidden
from tests.annotation.records import refused
from tests.team import fresh


@pytest.fixture
def disputed(team, agreed):
    """The reviewer holds 102 relevant, and the owner does not."""
    return team.judge(team.reviewer, agreed, "102", "relevant")


def resubmit(query):
    query = fresh(query)
    judging.confirm_verdicts(query.slot.owner, query, query.revision, dossier.read(query).digest())
    judging.submit(query.slot.owner, query, query.revision)


def assert_open(team, query):
    query = fresh(query)
    assert query.state == "disputed"
    with refused("1 dispute is open"):
        team.sign(query, by=query.slot.reviewer or team.superuser)


@pytest.mark.parametrize(("who", "verdict"), [("owner", "relevant"), ("reviewer", "not_relevant")])
def test_a_difference_opens_a_thread_that_agreement_closes(team, disputed, who, verdict):
    assert_open(team, disputed)
    assert team.sign(team.judge(getattr(team, who), disputed, "102", verdict)).state == "approved"


@pytest.mark.parametrize("verdict", ["", "unsure"])
def test_a_reviewer_who_only_steps_back_closes_nothing(team, disputed, verdict):
    assert_open(team, team.judge(team.reviewer, disputed, "102", verdict))


def test_there_is_no_third_vote_and_no_admin_override(team, disputed):
    for outsider in (team.third, team.admin, team.superuser):
        with refused("owner or its reviewer", Forbidden):
            team.judge(outsider, disputed, "102", "not_relevant")


@pytest.mark.parametrize("successor", ["third", "superuser", None])
def test_a_swap_of_reviewer_closes_nothing(team, disputed, successor):
    reviewer = successor and getattr(team, successor)
    assignment.assign(team.superuser, disputed.slot, team.owner, reviewer)
    assert_open(team, team.judge(reviewer or team.superuser, disputed, "101", "relevant"))


def test_a_swap_of_owner_closes_nothing(team, disputed):
    assignment.assign(team.superuser, disputed.slot, team.superuser, team.reviewer)
    resubmit(disputed)
    assert_open(team, disputed)


def test_a_changed_need_closes_nothing(team, disputed):
    need = replace(drafting.Need.of(disputed), law="either")
    drafting.change_need(team.owner, disputed, disputed.revision, need)
    resubmit(disputed)
    assert_open(team, disputed)


def test_sending_back_and_submitting_again_closes_nothing(team, disputed):
    review.send_back(team.reviewer, disputed, disputed.revision, "Посмотрите ещё раз.")
    resubmit(disputed)
    assert_open(team, disputed)


def test_a_document_that_the_reviewer_adds_is_disputed_until_both_agree(team, agreed):
    pooling.add_document(team.reviewer, agreed, agreed.revision, "555")
    assert_open(team, agreed)
    assert_open(team, team.judge(team.owner, agreed, "555", "not_relevant"))
    assert team.judge(team.reviewer, agreed, "555", "not_relevant").state == "in_review"


def test_a_deadlock_ends_in_withdrawal(team, disputed):
    drafting.withdraw(team.reviewer, disputed, disputed.revision, "Не договорились.")
    assert (fresh(disputed).state, disputed.sign_offs.count()) == ("withdrawn", 0)


def test_only_the_two_write_in_a_thread_and_a_repeated_comment_appears_once(team, disputed):
    candidate = disputed.candidates.get(code="102")
    with refused("owner or its reviewer", Forbidden):
        disputes.comment(team.superuser, candidate, "Решаю я.")
    for author in (team.owner, team.owner, team.reviewer):
        disputes.comment(author, candidate, "Не согласен.")
    assert [comment.author for comment in candidate.comments.all()] == [team.owner, team.reviewer]
