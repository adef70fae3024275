import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from core import accounts
from core.errors import Forbidden, Refused
from core.models import AuditEvent, Language, User


@pytest.fixture
def admin(store):
    return User.objects.create(username="admin", is_admin=True)


def actions():
    return list(AuditEvent.objects.order_by("position").values_list("action", flat=True))


def test_a_new_store_has_russian_and_kyrgyz(store):
    assert {language.code for language in Language.objects.all()} == {"ru", "ky"}


@pytest.mark.parametrize(
    "fields", [{"is_annotator": True, "is_engineer": True}, {"is_admin": True, "is_active": False}]
)
def test_only_an_active_admin_manages_people_and_languages(store, fields):
    actor = User.objects.create(username="actor", **fields)
    with pytest.raises(Forbidden):
        accounts.save_person(actor, User(username="new"), [])
    with pytest.raises(Forbidden):
        accounts.save_language(actor, Language(code="en", name="English"))
    assert (User.objects.count(), Language.objects.count(), actions()) == (1, 2, [])


def test_an_engineers_work_is_for_active_engineers_and_admins():
    accounts.require_engineer(User(is_engineer=True))
    accounts.require_engineer(User(is_admin=True))
    for person in (User(is_annotator=True), User(is_engineer=True, is_active=False)):
        with pytest.raises(Forbidden):
            accounts.require_engineer(person)


def test_a_change_is_recorded_with_its_actor_before_and_after(admin):
    person = accounts.save_person(admin, User(username="annotator"), [])
    person.is_annotator = True
    accounts.save_person(admin, person, Language.objects.filter(code="ky"))
    event = AuditEvent.objects.get(action="person.changed")
    before, after = json.loads(event.before), json.loads(event.after)
    assert event.actor == admin
    assert (before["is_annotator"], before["languages"]) == (False, [])
    assert (after["is_annotator"], after["languages"]) == (True, ["ky"])


def test_saving_without_a_change_records_nothing(admin):
    accounts.save_person(admin, admin, [])
    assert actions() == []


def test_passwords_and_email_addresses_stay_out_of_the_trail(admin):
    person = accounts.save_person(admin, User(username="annotator", email="someone@example.org"), [])
    person.set_password("a new password")
    accounts.save_person(admin, person, [])
    trail = str(list(AuditEvent.objects.values()))
    assert actions() == ["person.created", "person.password_changed"]
    assert person.email not in trail
    assert person.password not in trail


@pytest.mark.parametrize("field", ["is_admin", "is_active"])
def test_the_last_active_admin_stays_one(admin, field):
    User.objects.create(username="former", is_admin=True, is_active=False)
    setattr(admin, field, False)
    with pytest.raises(Refused, match="last active admin"):
        accounts.save_person(None, admin, [])
    assert User.objects.get(pk=admin.pk).is_staff


def test_two_admins_who_step_down_at_once_leave_one(admin):
    def step_down(person):
        person.is_admin = False
        with suppress(Refused):
            accounts.save_person(None, person, [])
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(step_down, [admin, User.objects.create(username="second", is_admin=True)]))
    assert User.objects.filter(is_admin=True).count() == 1


def test_a_superuser_is_only_a_person_with_every_role(store):
    person = User.objects.create_superuser("root", "a password")
    assert (person.is_annotator, person.is_admin, person.is_engineer) == (True, True, True)
    assert (person.languages.count(), actions()) == (2, ["person.created"])


def test_a_new_language_is_recorded(admin):
    accounts.save_language(admin, Language(code="en", name="English"))
    assert (Language.objects.get(code="en").name, actions()) == ("English", ["language.saved"])
