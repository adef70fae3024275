import pytest

from annotation import drafting
from annotation.drafting import Need
from annotation.screening import Unanswered
from tests.annotation.records import refused
from tests.team import WORDINGS


def test_wording_equal_to_a_live_query_after_normalisation_is_refused(team):
    first, second = team.new_set(quotas={"ky": 2}).slots.all()
    team.draft(first, "жайыт үчүн төлөм")
    with refused("ky-01 has the same wording"):
        team.draft(second, "  Жайыт  учун толом?", by=team.superuser)


def test_the_same_wording_may_live_in_another_set(team, locked):
    assert team.draft(team.new_set("other").slots.first()).wording == locked.wording


@pytest.mark.parametrize("wording", ["", " ", "?!"])
def test_a_wording_needs_a_word(team, slot, wording):
    with refused("empty"):
        drafting.save_draft(team.owner, slot, wording, Need())


def test_a_wrong_language_is_a_warning_whose_answer_is_recorded(team, slot):
    with refused("looks like Kyrgyz", Unanswered) as caught:
        drafting.save_draft(team.owner, slot, WORDINGS["ky"], Need())
    answers = [doubt.key for doubt in caught.value.doubts]
    with refused("looks like Kyrgyz"):
        drafting.save_draft(team.owner, slot, "суу үчүн төлөм качан төлөнөт", Need(), answered=answers)
    query = drafting.save_draft(team.owner, slot, WORDINGS["ky"], Need(), answered=answers)
    assert query.answered_warnings == answers


def test_a_close_need_is_a_warning_that_names_the_other_query(team):
    first, second = team.new_set(quotas={"ru": 2}).slots.all()
    team.draft(first)
    with refused("same need as ru-01", Unanswered):
        drafting.save_draft(team.owner, second, "ежегодный отпуск срок", Need())
