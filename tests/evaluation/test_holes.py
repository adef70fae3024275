import pytest

from annotation import dossier, drafting, history, judging, policy, releases, work
from core.errors import Forbidden, Refused
from evaluation import baselines, holes, runs
from tests.evaluation.releases import approved
from tests.team import fresh


def russian(release):
    return fresh(release.set.queries.get(slot__language="ru"))


@pytest.fixture
def run(team, shallow):
    return runs.upload(team.engineer, shallow, "secret-system", {"ru-01": ["a.pdf", "9-1", "102", "008"]})


def test_holes_pass_two_people_and_the_run_is_rescored_beside_its_old_figures(team, shallow, run):
    before = bytes(run.content)
    assert run.report()["queries"][0]["unjudged"] == ["a.pdf", "102", "008"]
    assert holes.send(team.engineer, run, 3) == holes.Sent(queries=1, documents=2)
    query = russian(shallow)
    assert [(task.kind, task.query) for task in work.tasks(team.owner)] == [("returned", query)]
    assert {candidate.code for candidate in dossier.read(query).undecided} == {"a.pdf", "102"}
    assert shallow.set.queries.get(slot__language="ky").state == "approved"

    query = team.judge_all(team.owner, query, ["101", "a.pdf"])
    judging.submit(team.owner, query, query.revision)
    with pytest.raises(Refused, match="ru-01 is not approved"):
        releases.freeze(team.admin, shallow.set, 2)
    team.sign(team.agree(query))
    rescored = team.freeze(shallow.set).runs.get(origin=run)
    figures = [each.report()["queries"][0]["measures"] for each in (run, rescored)]
    assert [(each["RR@10"], each["Judged@10"]) for each in figures] == [(0.5, 0.25), (1, 0.75)]
    assert bytes(shallow.runs.get(pk=run.pk).content) == before


def test_judges_see_no_sign_of_the_source_or_the_rank(team, shallow, run):
    holes.send(team.engineer, run)
    [event] = history.events(team.owner, shallow.set).filter(action="pool.unjudged_added")
    assert event.after == '{"added":3}'
    assert not history.events(team.owner, shallow.set).filter(after__contains="secret").exists()
    added = russian(shallow).candidates.filter(judgments=None)
    assert list(added.order_by("pk")) == list(added.order_by("shuffle"))


def test_sending_again_or_to_a_withdrawn_query_does_nothing(team, shallow, run):
    holes.send(team.engineer, run, 1)
    query = russian(shallow)
    assert holes.send(team.engineer, run, 1) == holes.Sent(0, 0)
    assert fresh(query).revision == query.revision
    drafting.withdraw(team.admin, query, query.revision, "Не нужен.")
    assert holes.send(team.engineer, run) == holes.Sent(0, 0)


def test_a_hole_opens_at_the_fragment_that_was_found(team, shallow):
    holes.send(team.engineer, baselines.of(shallow))
    added = russian(shallow).candidates.filter(judgments=None)
    assert {candidate.fragment.edition.document.code for candidate in added} == {"102"}


def test_a_blind_review_is_blind_to_the_new_verdicts(team, inline):
    release = team.freeze(approved(team, pool_depth=1, blind=True))
    holes.send(team.engineer, baselines.of(release))
    query = team.judge_all(team.owner, russian(release), ["101", "102"])
    judging.submit(team.owner, query, query.revision)
    assert not policy.sees_verdicts(team.reviewer, fresh(query))
    assert {c.code for c in dossier.read(fresh(query)).unreviewed} == {"102"}
    assert team.sign(team.agree(query)).state == "approved"


def test_only_an_engineer_sends_holes_and_personal_data_stays_out_of_pools(team, shallow, run):
    with pytest.raises(Forbidden):
        holes.send(team.owner, run)
    leaky = runs.upload(None, shallow, "mine", {"ru-01": ["102", "101"], "ky-01": ["someone@example.org"]})
    with pytest.raises(Refused, match="ky-01"):
        holes.send(team.engineer, leaky)
    assert russian(shallow).state == "approved"
