from collections import Counter

import pytest

from annotation import assignment, sets
from annotation.models import RelevanceSet
from core.errors import Forbidden, Refused
from core.models import Language
from tests.team import person


@pytest.fixture
def admin(store):
    return person("admin", is_admin=True)


def slots_of(admin, quotas):
    return sets.save_set(admin, RelevanceSet(slug="laws", title="Laws"), quotas).slots.all()


def test_sharing_out_evens_the_load_and_respects_languages(admin):
    for name, languages in (("a", ["ru", "ky"]), ("b", ["ru", "ky"]), ("c", ["ru"]), ("d", ["ru"])):
        person(name, languages, is_annotator=True)
    slots = slots_of(admin, {"ru": 12, "ky": 8})
    assignment.balance(admin, list(slots))
    assigned = list(slots.values_list("language", "owner__username", "reviewer__username"))
    assert Counter(owner for _, owner, _ in assigned) == dict.fromkeys("abcd", 5)
    reviews = Counter(reviewer for _, _, reviewer in assigned)
    assert set(reviews) == set("abcd")
    assert max(reviews.values()) - min(reviews.values()) <= 2
    assert all({owner, reviewer} == {"a", "b"} for language, owner, reviewer in assigned if language == "ky")


def test_sharing_out_replaces_nobody_and_picks_no_past_owner_to_review(team):
    slot = team.new_set().slots.first()
    team.lock(slot)
    assignment.assign(team.admin, slot, team.reviewer, None)
    assignment.balance(team.admin, [slot])
    slot.refresh_from_db()
    assert slot.owner == team.reviewer
    assert slot.reviewer in (team.third, team.superuser)


def test_a_language_that_nobody_reads_stops_the_whole_share_out(admin):
    reader = person("a", ["ru"], is_annotator=True)
    slots = slots_of(admin, {"ru": 1, "ky": 1})
    with pytest.raises(Refused, match="ky-01: No annotator in this set"):
        assignment.balance(admin, list(slots))
    reader.languages.set(Language.objects.all())
    with pytest.raises(Forbidden):
        assignment.balance(reader, list(slots))
    assert not slots.exclude(owner=None).exists()
