from dataclasses import replace

import pytest

from annotation import drafting, judging, pooling
from annotation.drafting import Need
from annotation.models import Candidate, Search
from core.errors import Conflict, Forbidden
from core.models import Job
from tests.annotation.records import refused
from tests.team import fresh, person


def test_wording_is_kept_verbatim(team, slot):
    assert team.lock(slot, " СКОКА дней  отпуска ??").wording == " СКОКА дней  отпуска ??"


def test_nothing_is_searched_or_pooled_for_a_draft(team, slot):
    query = team.draft(slot, by=team.superuser)
    with refused("Draft", Conflict):
        pooling.search(team.superuser, query, query.revision, "short", "отпуск")
    with refused("Draft", Conflict):
        pooling.add_document(team.superuser, query, query.revision, "101")
    assert [*Search.objects.all(), *Candidate.objects.all(), *Job.objects.filter(kind="pool")] == []


def test_locking_names_every_missing_part_of_the_need(team, slot):
    with refused("closed material") as caught:
        drafting.save_draft(team.superuser, slot, "отпуск", Need(" "), lock=True)
    assert len(caught.value.problems) == 5


@pytest.mark.parametrize("field", ["origin", "kind", "law"])
def test_even_a_draft_takes_only_the_listed_choices(team, slot, field):
    with refused("Say|Choose"):
        drafting.save_draft(team.owner, slot, "отпуск", Need(**{field: "0555123456"}))


def test_locked_wording_never_changes(team, slot):
    query = team.lock(slot, by=team.superuser)
    with refused("Judging", Conflict):
        drafting.save_draft(team.superuser, query, "другой вопрос", Need.of(query), revision=query.revision)


def test_only_an_annotator_who_reads_the_language_fills_a_slot(team, slot):
    for outsider in (team.admin, team.engineer, person("kyrgyz", ["ky"], is_annotator=True)):
        with refused("owner", Forbidden):
            team.draft(slot, by=outsider)


def test_a_superuser_cannot_write_the_query_of_another(team, slot):
    query = team.draft(slot)
    with refused("owner", Forbidden):
        drafting.save_draft(team.superuser, query, "отпуск", Need(), revision=query.revision)


def test_a_stale_or_repeated_draft_form_is_a_conflict(team, slot):
    query = team.draft(slot)
    with refused("filled", Conflict):
        team.draft(slot)
    drafting.save_draft(team.owner, query, "отпуск", Need(), revision=query.revision)
    with refused("changed after", Conflict):
        drafting.save_draft(team.owner, query, "срок отпуска", Need(), revision=query.revision)


def test_a_changed_need_voids_the_sign_off_and_sends_all_verdicts_back(team, approved):
    need = replace(Need.of(approved), law="either")
    with refused("owner", Forbidden):
        drafting.change_need(team.superuser, approved, approved.revision, need)
    drafting.change_need(team.owner, approved, approved.revision, need)
    query = fresh(approved)
    assert (query.state, query.sign_offs.filter(voided_at=None).count()) == ("judging", 0)
    assert {(c.first, c.second) for c in query.candidates.all()} == {("", "")}
    with refused("not confirmed"):
        judging.submit(team.owner, query, query.revision)


def test_saving_the_same_need_keeps_the_sign_off(team, approved):
    drafting.change_need(team.owner, approved, approved.revision, Need.of(approved))
    assert fresh(approved).state == "approved"


def test_withdrawal_keeps_the_record_and_opens_the_slot(team, slot, approved):
    with refused("empty"):
        drafting.withdraw(team.owner, approved, approved.revision, " ")
    with refused("owner", Forbidden):
        drafting.withdraw(team.third, approved, approved.revision, "Повтор")
    drafting.withdraw(team.admin, approved, approved.revision, "Повтор")
    again = team.draft(slot)
    assert (fresh(approved).state, approved.candidates.exists()) == ("withdrawn", True)
    assert (again.wording, again.candidates.exists()) == (approved.wording, False)
    with refused("Withdrawn", Conflict):
        team.judge(team.owner, approved, "102", "relevant")
