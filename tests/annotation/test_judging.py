from dataclasses import replace

import pytest

from annotation import dossier, drafting, judging, pooling
from annotation.judging import Opinion
from annotation.models import Retrieval
from core.errors import Conflict, Forbidden
from core.models import Job
from search.models import Fragment
from tests.annotation.records import actions, everything, refused
from tests.store import settle
from tests.team import fresh


def fragment(code):
    return Fragment.objects.filter(edition__document__code=code).last().pk


def test_both_kinds_of_verdict_are_kept_with_their_grounds(team, locked):
    team.judge(team.owner, locked, "101", "relevant", evidence_id=fragment("101"))
    team.judge(team.owner, locked, "102", "not_relevant", reason="shares_words")
    cited, rejected, _ = dossier.read(locked).content()["verdicts"]
    assert (cited["evidence"]["article"], rejected["reason"]) == ("1", "shares_words")


def test_grounds_must_fit_the_verdict(team, locked):
    for verdict, grounds in [
        ("excellent", {}),
        ("not_relevant", {"reason": "dull"}),
        ("relevant", {"reason": "shares_words"}),
        ("not_relevant", {"evidence_id": fragment("101")}),
        ("relevant", {"evidence_id": fragment("102")}),
    ]:
        with refused("no such|Only"):
            team.judge(team.owner, locked, "101", verdict, **grounds)


def test_nobody_else_judges_before_the_owner_submits(team, locked):
    with refused("Judging", Conflict):
        team.judge(team.superuser, locked, "101", "relevant")
    with refused("owner", Forbidden):
        team.judge(team.admin, locked, "101", "relevant")


def test_a_repeated_verdict_has_no_second_effect_and_a_stale_one_conflicts(team, locked):
    candidate = locked.candidates.get(code="101")
    for _ in range(2):
        judging.judge(team.owner, candidate, Opinion("relevant"), revision=locked.revision, seen=0)
    assert actions(locked).count("verdict.given") == 1
    with refused("another tab", Conflict):
        judging.judge(team.owner, candidate, Opinion("not_relevant"), revision=locked.revision, seen=0)


def test_a_verdict_given_on_an_earlier_need_conflicts(team, locked):
    drafting.change_need(team.owner, locked, locked.revision, replace(drafting.Need.of(locked), law="either"))
    with refused("changed after", Conflict):
        judging.judge(
            team.owner, locked.candidates.first(), Opinion("relevant"), revision=locked.revision, seen=0
        )


def test_submit_lists_every_blocker(team, locked):
    with refused("Short variant") as caught:
        judging.submit(team.owner, locked, locked.revision)
    expected = ["Short variant", "legal term", "Key terms", "official database", "3 candidates"]
    assert all(part in problem for part, problem in zip(expected, caught.value.problems, strict=True))


@pytest.mark.parametrize(
    ("code", "verdict", "blocker"),
    [("102", "unsure", "1 candidate"), ("102", "", "1 candidate"), ("101", "not_relevant", "No document")],
)
def test_submit_needs_all_decided_and_one_relevant(team, completed, code, verdict, blocker):
    query = team.judge(team.owner, completed, code, verdict)
    with refused(blocker):
        judging.submit(team.owner, query, query.revision)


def test_submit_waits_for_a_running_search(team, completed):
    search = completed.searches.create(purpose="short", text="вода", actor=team.owner)
    job = Job.objects.create(kind="pool", state="running", lease_until="2999-01-01T00:00Z")
    search.retrievals.create(version=Retrieval.objects.first().version, job=job)
    blockers = dossier.read(completed).submit_blockers()
    Job.objects.filter(pk=job.pk).update(state="failed")
    assert blockers == ["A search has not finished yet."]


def test_what_a_late_search_finds_must_be_judged_too(team, completed):
    pooling.search(team.owner, completed, completed.revision, "short", "вода")
    settle()
    with refused("1 candidate"):
        judging.submit(team.owner, completed, completed.revision)


def test_only_the_owner_submits_and_only_once(team, completed):
    with refused("owner", Forbidden):
        judging.submit(team.superuser, completed, completed.revision)
    judging.submit(team.owner, completed, completed.revision)
    with refused("changed after", Conflict):
        judging.submit(team.owner, completed, completed.revision)
    with refused("relevant or not relevant"):
        team.judge(team.owner, completed, "102", "unsure")


@pytest.mark.parametrize(("who", "state"), [("owner", "in_review"), ("reviewer", "disputed")])
def test_a_verdict_changed_after_sign_off_voids_it(team, approved, who, state):
    query = team.judge(getattr(team, who), approved, "102", "relevant")
    assert (query.state, bool(query.sign_offs.get().voided_at)) == (state, True)
    with refused("own verdict|dispute"):
        team.sign(query)


def test_giving_the_same_verdict_after_sign_off_keeps_it(team, approved):
    before = everything()
    team.judge(team.owner, approved, "101", "relevant")
    assert everything() == before


def test_the_owner_confirms_exactly_the_verdicts_that_were_shown(team, completed):
    need = replace(drafting.Need.of(completed), law="either")
    drafting.change_need(team.owner, completed, completed.revision, need)
    shown = dossier.read(fresh(completed)).digest()
    query = team.judge(team.owner, completed, "102", "relevant")
    with refused("verdicts changed", Conflict):
        judging.confirm_verdicts(team.owner, query, query.revision, shown)
    judging.confirm_verdicts(team.owner, query, query.revision, dossier.read(query).digest())
    assert dossier.read(query).submit_blockers() == []
