import pytest

from annotation import drafting, entry_checks, judging, twins
from annotation.models import Meaning
from annotation.screening import Unanswered
from core import jobs
from core.models import Job
from search.neural import loading
from tests.team import fresh

RUSSIAN, KYRGYZ = "Как получить паспорт Кыргызстана?", "Кыргызстандын паспортун кантип алам?"


@pytest.fixture
def slot(team, neural):
    """An open Kyrgyz slot beside a Russian draft that has no vector yet, and that no act answers."""
    loading.encoder(loading.ENCODER)
    slots = team.new_set(quotas={"ru": 1, "ky": 1}).slots
    team.draft(slots.get(language="ru"), RUSSIAN)
    return slots.get(language="ky")


def warnings(slot, wording):
    return [
        doubt.text for doubt in entry_checks.check(slot, wording, "", twins.measure(slot, wording, "")).doubts
    ]


def test_a_saved_draft_is_warned_of_its_translation_until_its_wording_changes(team, slot):
    other = "Жайыт үчүн канча төлөйм?"
    with jobs.inline():
        query = team.draft(slot, KYRGYZ)
        assert warnings(slot, KYRGYZ) == [f"This may be the same need as ru-01: “{RUSSIAN}”."]
        assert warnings(slot, other) == []
        drafting.save_draft(team.owner, query, other, drafting.Need(), revision=query.revision)
    assert warnings(slot, other) == warnings(slot, KYRGYZ) == []


def test_a_query_locked_at_once_is_submitted_only_with_the_answer(team, slot, client):
    with jobs.inline():
        query = team.complete(team.lock(slot, KYRGYZ))
    with pytest.raises(Unanswered, match="same need as ru-01") as warned:
        judging.submit(team.owner, query, query.revision)
    [doubt] = warned.value.doubts
    client.force_login(team.owner)
    assert f'name="answered" value="{doubt.key}"' in client.get(query.get_absolute_url()).text
    client.post(f"{query.get_absolute_url()}submit/", {"revision": query.revision, "answered": doubt.key})
    assert (fresh(query).state, entry_checks.late_doubts(fresh(query))) == ("in_review", [])


def test_checking_and_saving_load_no_model(team, slot, monkeypatch):
    monkeypatch.setattr(loading, "_loaded", {})
    monkeypatch.setattr(jobs, "wake", lambda job_id: None)
    warnings(slot, KYRGYZ)
    team.draft(slot, KYRGYZ, lock=True)
    assert (loading._loaded, Job.objects.filter(kind="meaning").count()) == ({}, 1)


def test_a_draft_does_not_fetch_a_model_that_is_not_on_disk(team, slot, monkeypatch):
    monkeypatch.setattr(loading, "ENCODER", "taraza-tests/absent")
    with jobs.inline():
        team.draft(slot, KYRGYZ)
    assert (Job.objects.filter(kind="meaning").count(), Meaning.objects.count()) == (0, 0)
