import json

import pytest

from annotation import disputes, dossier, pooling, review
from annotation.models import Judgment
from core import accounts
from core.canonical import sha256
from core.errors import Conflict, Forbidden
from tests.annotation.records import refused
from tests.team import fresh, person


def test_a_sign_off_names_two_people_and_the_hash_of_its_content(team, approved):
    sign_off = approved.sign_offs.get()
    assert (approved.state, sign_off.owner, sign_off.reviewer) == ("approved", team.owner, team.reviewer)
    assert sign_off.digest == sha256(sign_off.content) == dossier.read(approved).digest()
    assert [entry["code"] for entry in json.loads(sign_off.content)["verdicts"]] == ["101", "102", "103"]


def test_a_superuser_cannot_sign_their_own_query(inline, team, slot):
    query = team.submit(team.lock(slot, by=team.superuser))
    with refused("You have owned", Forbidden):
        team.sign(query, by=team.superuser)


def test_only_an_active_annotator_who_reads_the_language_reviews(team, submitted):
    team.third.is_active = False
    accounts.save_person(None, team.third, team.third.languages.all())
    for outsider in (team.admin, team.engineer, team.third, person("kyrgyz", ["ky"], is_annotator=True)):
        with refused("reads the query's language", Forbidden):
            team.sign(submitted, by=outsider)


def test_a_superuser_cannot_sign_on_the_verdicts_of_another_reviewer(team, agreed):
    with refused("Someone else", Forbidden):
        team.sign(agreed, by=team.superuser)


def test_a_query_that_was_not_submitted_cannot_be_signed(team, completed):
    with refused("Judging", Conflict):
        team.sign(completed, by=team.superuser)


def test_the_reviewer_gives_their_own_verdict_on_each_relevant_document(team, submitted):
    with refused("1 document needs"):
        team.sign(submitted, by=team.superuser)


@pytest.mark.parametrize("left_out", review.CONFIRMATIONS)
def test_wording_language_and_completeness_are_confirmed_separately(team, agreed, left_out):
    confirmed = review.CONFIRMATIONS.keys() - {left_out}
    with refused("Not confirmed"):
        review.sign_off(team.reviewer, agreed, agreed.revision, dossier.read(agreed).digest(), confirmed)


def test_a_sign_off_is_for_exactly_what_was_shown(team, agreed):
    shown = dossier.read(agreed).digest()
    query = team.judge(team.owner, agreed, "102", "not_relevant", reason="wrong_edition")
    with refused("verdicts changed", Conflict):
        review.sign_off(team.reviewer, query, query.revision, shown, review.CONFIRMATIONS)


def test_a_repeated_sign_off_has_no_second_effect(team, agreed, approved):
    with refused("changed after", Conflict):
        review.sign_off(
            team.reviewer, agreed, agreed.revision, dossier.read(agreed).digest(), review.CONFIRMATIONS
        )


def test_agreeing_that_nothing_is_relevant_cannot_be_signed(team, submitted):
    team.judge(team.reviewer, submitted, "101", "not_relevant")
    team.judge(team.owner, submitted, "101", "not_relevant")
    with refused("No document is relevant"):
        team.sign(submitted)


def test_a_query_sent_back_must_be_submitted_again(team, agreed):
    review.send_back(team.reviewer, agreed, agreed.revision, "Поищите ещё.")
    with refused("Judging", Conflict):
        team.sign(agreed)


def test_reopening_voids_the_sign_off(team, approved):
    with refused("owner", Forbidden):
        review.reopen(team.third, approved, approved.revision, "Ошибка")
    review.reopen(team.admin, approved, approved.revision, "Ошибка")
    assert (fresh(approved).state, bool(approved.sign_offs.get().voided_at)) == ("judging", True)


def test_a_blind_reviewer_can_do_nothing_else_until_the_whole_pool_is_judged(team, blind):
    query = team.judge(team.superuser, blind, "101", "relevant")
    with refused("whole pool"):
        review.reveal(team.superuser, query, query.revision)
    for step in (
        lambda: team.sign(query, by=team.superuser),
        lambda: pooling.add_document(team.superuser, query, query.revision, "a.pdf"),
        lambda: disputes.comment(team.superuser, query.candidates.first(), "Что вы решили?"),
    ):
        with refused(r"^Finish the blind pass first\.$"):
            step()


def test_differences_open_only_at_the_reveal_and_the_blind_verdicts_are_kept(team, blind):
    query = team.judge_all(team.reviewer, blind, ["101", "102"])
    assert (query.state, dossier.read(query).disputed) == ("in_review", [])
    review.reveal(team.reviewer, query, query.revision)
    assert [candidate.code for candidate in dossier.read(query).disputed] == ["102"]
    assert team.sign(team.judge(team.reviewer, query, "102", "not_relevant")).state == "approved"
    assert Judgment.objects.get(candidate__code="102", role="reviewer").blind_verdict == "relevant"
