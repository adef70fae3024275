import json
from functools import partial

import pytest
from django.utils import timezone

from core.errors import Forbidden, Refused
from core.models import AuditEvent, User
from search import systems

pytestmark = pytest.mark.usefixtures("store")


def save(name, actor=None, **weights):
    return systems.save(actor, name, "lexical", weights)


def active():
    return [str(version) for version in systems.active()]


def test_a_new_store_has_lexical_as_its_current_system():
    assert [str(systems.current())] == active() == ["lexical v1"]
    assert {event.action for event in AuditEvent.objects.all()} == {"system.installed"}


def test_editing_makes_a_new_version_and_repeating_it_does_not():
    first = systems.current()
    assert save("lexical", title=2) == save("lexical", title=2.0) == systems.current()
    assert active() == ["lexical v2"]
    assert first.system.versions.get(number=1).describe() == first.describe()


def test_the_current_system_always_fills_pools():
    lexical, other = systems.current().system, save("other").system
    systems.set_active(None, other, False)
    assert active() == ["lexical v1"]
    systems.make_current(None, other)
    with pytest.raises(Refused):
        systems.set_active(None, other, False)
    systems.set_active(None, lexical, False)
    assert [str(systems.current())] == active() == ["other v1"]


@pytest.mark.parametrize(
    "weights",
    [
        {"title": -1},
        {"title": float("nan")},
        {"title": "much"},
        {"body": 1},
        {"title": 0, "heading": 0, "text": 0},
    ],
)
def test_bad_weights_are_refused(weights):
    with pytest.raises(Refused, match=r"[Ww]eight|no setting"):
        save("other", **weights)


def test_every_problem_of_a_system_is_named():
    with pytest.raises(Refused) as refused:
        save("other", title=-1, text="much", boost=1)
    assert len(refused.value.problems) == 3


@pytest.mark.parametrize(("name", "kind"), [("two words", "lexical"), ("other", "magic"), ("other", "base")])
def test_a_bad_name_or_kind_is_refused(name, kind):
    with pytest.raises(Refused):
        systems.save(None, name, kind, {})


def test_an_annotator_changes_no_system():
    annotator, system = User.objects.create(username="annotator", is_annotator=True), save("other").system
    with pytest.raises(Forbidden):
        save("other", annotator, title=2)
    with pytest.raises(Forbidden):
        systems.make_current(annotator, system)
    with pytest.raises(Forbidden):
        systems.set_active(annotator, system, False)


def test_changes_since_a_moment_leave_out_the_first_creation():
    start, engineer = timezone.now(), User.objects.create(username="engineer", is_engineer=True)
    systems.make_current(engineer, save("other", engineer, text=2.5).system)
    created, made_current = json.loads(json.dumps(systems.changes_since(start)))
    assert created["after"]["config"]["text"] == 2.5
    assert (made_current["action"], made_current["actor"]) == ("system.made_current", "engineer")
    assert systems.changes_since(timezone.now()) == []


@pytest.mark.parametrize("switch_on", [systems.make_current, partial(systems.set_active, active=True)])
def test_a_system_with_no_vectors_cannot_be_let_into_the_pools(switch_on):
    with pytest.raises(Refused, match="neural extra"):
        switch_on(None, systems.named("hybrid").system)
    assert [str(version) for version in systems.active()] == ["lexical v1"]
