import pytest

from core import tokens
from core.models import ApiToken, AuditEvent, Language, User
from tests.admin_pages import browser, form_values, save, url
from tests.team import PASSWORD

NEW = {"password1": "a new long phrase", "password2": "a new long phrase"}


@pytest.fixture
def client(people):
    return browser(people.admin)


def last_event():
    event = AuditEvent.objects.last()
    return event.action, event.actor and event.actor.username


def test_a_person_is_added_with_roles_languages_and_a_password(client):
    save(client, "/admin/core/user/add/", username="new", is_annotator="on", languages=["ky"], **NEW)
    made = User.objects.get(username="new")
    assert (made.is_annotator, made.is_admin, made.languages.get().code) == (True, False, "ky")
    assert made.check_password(NEW["password1"])
    assert last_event() == ("person.created", "admin")


@pytest.mark.parametrize(
    "typed",
    [{}, {"password1": "123", "password2": "123"}, NEW | {"password2": "other"}, NEW | {"username": "owner"}],
    ids=["no password", "weak", "mistyped", "taken"],
)
def test_a_faulty_person_is_not_added(client, typed):
    page = save(client, "/admin/core/user/add/", **{"username": "new"} | typed)
    assert (bool(page.context["errors"]), User.objects.count()) == (True, 6)


def test_deactivating_is_audited_and_keeps_the_username_and_password(client, people):
    save(client, url(people.owner), is_active=[], username="renamed")
    people.owner.refresh_from_db()
    assert (people.owner.is_active, people.owner.username) == (False, "owner")
    assert people.owner.check_password(PASSWORD)
    assert last_event() == ("person.changed", "admin")


@pytest.mark.parametrize("who", ["owner", "admin"])
def test_a_new_password_is_audited_and_never_shown(client, people, who):
    person = getattr(people, who)
    save(client, url(person), **NEW)
    person.refresh_from_db()
    assert person.check_password(NEW["password1"])
    assert last_event() == ("person.password_changed", "admin")
    assert person.password not in str(form_values(client.get(url(person))))


def test_a_refusal_is_a_form_error_that_keeps_what_was_typed_and_writes_nothing(client, people):
    save(client, url(people.superuser), is_admin=[])
    events = AuditEvent.objects.count()
    page = save(client, url(people.admin), is_admin=[], name="Новое имя", languages=["ru"])
    people.admin.refresh_from_db()
    assert ("last active admin" in page.text, form_values(page)["name"]) == (True, ["Новое имя"])
    assert (people.admin.name, people.admin.languages.count(), AuditEvent.objects.count()) == ("", 2, events)


def test_a_language_is_added_and_renamed_but_keeps_its_code(client):
    save(client, "/admin/core/language/add/", code="uz", name="Uzbek")
    save(client, "/admin/core/language/uz/change/", code="tg", name="Oʻzbek")
    assert list(Language.objects.exclude(code__in=["ru", "ky"]).values_list()) == [("uz", "Oʻzbek")]
    assert AuditEvent.objects.filter(action="language.saved", actor__username="admin").count() == 2


def test_a_token_is_listed_without_its_digest_and_can_only_be_revoked(client, people):
    tokens.create(None, people.engineer)
    token = ApiToken.objects.get()
    assert token.digest not in client.get("/admin/core/apitoken/").text + client.get(url(token)).text
    assert client.post(url(token), {"user": people.admin.pk}).status_code == 403
    client.post("/admin/core/apitoken/", {"action": "revoke", "index": 0, "_selected_action": token.pk})
    assert (bool(ApiToken.objects.get().revoked_at), last_event()) == (True, ("token.revoked", "admin"))


def test_a_records_history_is_its_audit_trail(client, people):
    [event] = client.get(url(people.owner, "history"), follow=True).context["cl"].result_list
    assert (event.action, event.subject) == ("person.created", f"person:{people.owner.pk}")
    assert "is_annotator" in client.get(url(event)).text
