from datetime import timedelta

import pytest
from django.utils import timezone

from annotation import assignment, oversight, review
from core import accounts
from core.models import Derived
from tests.team import fresh


def test_agreement_is_that_of_the_blind_pass_and_not_of_the_settled_dispute(team):
    laws = team.new_set(blind=True)
    query = team.submit(team.lock(laws.slots.first()))
    assert query.candidates.count() == 3
    query = team.judge_all(team.reviewer, query, ["101", "102"])
    assert oversight.blind_agreement(laws) == []
    review.reveal(team.reviewer, query, query.revision)
    team.sign(team.judge(team.reviewer, fresh(query), "102", "not_relevant"))

    (everything, overall), (language, _) = oversight.blind_agreement(laws)
    assert (everything, language, overall.pairs) == ("", "ru", 3)
    assert overall.kappa == pytest.approx((2 / 3 - 4 / 9) / (1 - 4 / 9))


def test_a_review_that_saw_the_first_verdicts_measures_no_agreement(team):
    laws = team.new_set()
    team.approve(laws.slots.first())
    assert oversight.blind_agreement(laws) == []


def test_time_counts_the_gaps_between_steps_but_not_breaks(team, monkeypatch):
    laws, start = team.new_set(), timezone.now() + timedelta(hours=1)
    query = team.lock(laws.slots.first())
    for minute, verdict in ((0, "unsure"), (3, "relevant"), (60, "not_relevant"), (62, "relevant")):
        monkeypatch.setattr(timezone, "now", lambda minute=minute: start + timedelta(minutes=minute))
        team.judge(team.owner, query, "101", verdict)
        spent = oversight.effort(laws)  # Each goes on from the last.
    Derived.objects.all().delete()
    assert oversight.effort(laws) == spent
    assert spent.by_subject[query.subject] == pytest.approx(5, abs=0.5)
    assert spent.by_person == {str(team.owner.pk): spent.by_subject[query.subject]}
    assert oversight.time_per_query(laws, spent) is None


def test_workload_tells_finished_work_from_unfinished(team):
    laws = team.new_set()
    ru, ky = laws.slots.all()
    team.approve(ru)
    assignment.assign(team.admin, ky, team.reviewer, team.third)
    loads = oversight.workloads(laws, oversight.effort(laws))
    assert {str(w.person): (w.to_write, w.to_review, w.written, w.reviewed) for w in loads} == {
        "owner": (0, 0, 1, 0),
        "reviewer": (1, 0, 0, 1),
        "third": (0, 1, 0, 0),
        "superuser": (0, 0, 0, 0),
    }


def test_a_language_with_one_reader_is_pointed_out(people):
    laws = people.new_set()
    assert oversight.short_of_readers(laws) == []
    for person in (people.owner, people.reviewer, people.third):
        accounts.save_person(None, person, list(person.languages.filter(code="ru")))
    assert [language.code for language in oversight.short_of_readers(laws)] == ["ky"]


def test_the_mix_counts_live_queries_and_names_the_absent_kinds(team):
    laws = team.new_set()
    team.draft(laws.slots.first())
    mix = oversight.mix_of_kinds(laws)
    assert dict(mix["rows"])["Life or work situation"] == [1, 0]
    assert len(mix["absent"]) == 4
