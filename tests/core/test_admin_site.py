from concurrent.futures import ThreadPoolExecutor

from django.contrib import admin
from django.db import connection
from django.test import Client

from core.models import AuditEvent
from tests.admin_pages import browser, form_values, save, url
from tests.team import PASSWORD


def test_the_admin_has_no_login_of_its_own(people):
    client = Client()
    assert client.get("/admin/login/").url == "/accounts/login/?next=/admin/"
    assert client.get("/admin/login/?next=/admin/core/").url == "/accounts/login/?next=/admin/core/"
    client.post("/admin/login/", {"username": "admin", "password": PASSWORD})
    assert not client.session.keys()


def test_only_an_admin_gets_in(people):
    for outsider in (people.owner, people.engineer):
        assert browser(outsider).get("/admin/core/user/", follow=True).status_code == 403
    page = browser(people.admin).get("/admin/login/", follow=True)
    assert (page.context["site_header"], "/admin/auth/" in page.text) == ("Taraza", False)


def test_nothing_can_be_deleted(people):
    client = browser(people.superuser)
    for model in admin.site._registry:
        listing = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        assert "delete" not in client.get(listing).text
        assert client.post(f"{listing}1/delete/", {"post": "yes"}).status_code == 403


def test_an_admins_change_of_their_own_password_is_audited(people):
    client, new = browser(people.admin), "a new long phrase"
    typed = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    save(client, client.post("/admin/password_change/", typed).url, **typed)
    people.admin.refresh_from_db()
    event = AuditEvent.objects.last()
    assert people.admin.check_password(new)
    assert (event.action, event.actor) == ("person.password_changed", people.admin)
    assert client.get("/admin/").status_code == 200


def test_a_stale_tab_undoes_nothing_and_keeps_what_was_typed(people):
    client = browser(people.admin)
    stale = form_values(client.get(url(people.owner)))
    save(client, url(people.owner), is_active=[])
    page = client.post(url(people.owner), stale | {"name": "Новое имя"})
    people.owner.refresh_from_db()
    assert "changed after you opened" in page.text
    assert (form_values(page)["name"], people.owner.is_active) == (["Новое имя"], False)


def test_a_form_sent_twice_at_once_makes_one_record_and_no_server_error(people):
    def send(client, username):
        try:
            typed = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
            return client.post("/admin/core/user/add/", typed).status_code
        finally:
            connection.close()

    tabs = [browser(people.admin), browser(people.admin)]
    with ThreadPoolExecutor(2) as threads:
        for number in range(5):
            assert sorted(threads.map(send, tabs, [f"new{number}"] * 2)) == [200, 302]


def test_a_url_cannot_filter_on_a_column_that_is_not_offered(people):
    client = browser(people.superuser)
    for query in ("user/?password__startswith=m", "apitoken/?digest__lt=a", "auditevent/?after__contains=1"):
        assert client.get(f"/admin/core/{query}").status_code == 400
