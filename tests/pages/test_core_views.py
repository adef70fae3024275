from django.db import transaction

from core import first_admin, jobs
from core.models import AuditEvent, User
from tests.pages.browsing import Browser
from tests.pages.checks import nothing_changes
from tests.team import PASSWORD

CREATE, NEW = "Create the account", "another long phrase"


def log_in(username, password, url="/"):
    return Browser().open(url).press("Log in", username=username, password=password)


def failed_job(needs):
    with transaction.atomic():
        return jobs.enqueue("probe", None, needs=str(needs))


def test_the_first_admin_link_makes_one_person_with_every_role_and_logs_them_in(store):
    link = f"/setup/{first_admin.token()}/"
    first, second = Browser().open(link), Browser().open(link)
    assert first.press(CREATE, username="first", password1="123", password2="123").offers(CREATE)
    assert "My work" in first.press(CREATE, username="first", password1=NEW, password2=NEW).text
    assert second.press(CREATE, username="second", password1=NEW, password2=NEW).status == 403
    made = User.objects.get()
    assert (made.is_admin, made.is_annotator, made.is_engineer, made.languages.count()) == (
        True,
        True,
        True,
        2,
    )
    User.objects.update(is_active=False)
    assert Browser().open(link).status == 403


def test_a_wrong_link_opens_nothing_and_no_link_does_once_there_is_an_admin(store):
    assert {Browser().open(f"/setup/{token}/").status for token in ("wrong", "%00", "ү")} == {403}
    User.objects.create_superuser("admin", PASSWORD)
    assert Browser().open(f"/setup/{first_admin.token()}/").status == 403


def test_logging_in_leads_to_the_page_that_was_asked_for_and_logging_out_ends_it(people):
    assert log_in("owner", "wrong").offers("Log in")
    page = log_in("owner", PASSWORD, "/sets/")
    assert page.url == "/sets/"
    assert page.press("Log out").browser.open("/sets/").offers("Log in")


def test_a_new_password_needs_the_old_one_is_recorded_and_ends_other_sessions(people, owner):
    elsewhere, page = Browser(people.owner), owner.open("/accounts/password/")
    with nothing_changes():
        assert page.press("Save", old_password="wrong", new_password1=NEW, new_password2=NEW).offers("Save")
    changed = page.press("Save", old_password=PASSWORD, new_password1=NEW, new_password2=NEW)
    assert "Your password is changed" in changed.text
    assert elsewhere.open("/").offers("Log in")
    assert log_in("owner", NEW).url == "/"
    assert AuditEvent.objects.get(action="person.password_changed").actor == people.owner


def test_a_stranger_may_choose_a_language_and_check_the_servers_health(store):
    assert Browser().open("/").press("Кыр").attribute("lang")[0] == "ky"
    assert Browser().open("/healthz").html == "ok\n"


def test_a_failed_job_shows_its_error_and_is_retried_once(engineer, owner, tmp_path):
    job = failed_job(tmp_path / "file")
    assert "1 job failed" in engineer.open("/").text
    page = engineer.open("/jobs/?state=failed")
    assert "The file is missing." in page.text
    (tmp_path / "file").touch()
    with nothing_changes():
        assert owner.post(f"/jobs/{job.pk}/retry/").status == 403
    retried = page.press("Retry")
    assert (retried.url, "No jobs here" in retried.text) == (page.url, True)
    with nothing_changes():
        assert page.press("Retry").status == 409


def test_a_retry_leads_only_to_a_page_of_this_site(engineer, tmp_path):
    job = failed_job(tmp_path / "file")
    for elsewhere in ("https://example.org/", "//example.org/", "/\\example.org/", "home", ""):
        assert engineer.post(f"/jobs/{job.pk}/retry/", next=elsewhere).response.redirect_chain == [
            ("/jobs/", 302)
        ]
