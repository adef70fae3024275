import re

import pytest
from django.core.management import call_command

from core.errors import Forbidden, Refused
from core.login import resets, totp
from core.models import AuditEvent, Job, User
from tests.annotation.test_notices import inbox  # noqa: F401
from tests.core.login.entering import events, is_in, log_in, stranger
from tests.pages.browsing import Browser

NEW, SEND = "another long phrase", "Send me a link"


@pytest.fixture
def mail(inbox, people, settings):  # noqa: F811
    settings.TARAZA_URL = "https://taraza.example.org"
    return inbox


def ask(name, **client):
    return stranger(**client).open("/accounts/reset/").press(SEND, name=name)


def choose(page):
    return page.press("Save", new_password1=NEW, new_password2=NEW)


def test_a_mailed_link_names_the_sites_own_host_and_is_stored_nowhere(mail, people):
    ask(User.objects.get(username="owner").email.upper(), HTTP_HOST="localhost:1")
    [path] = re.findall(r"https://taraza\.example\.org(/\S+)", mail[0].get_content())
    assert mail.recipients() == ["owner"]
    stored = str([*Job.objects.values(), *AuditEvent.objects.values()])
    assert path.split("/")[-2] not in stored
    assert not is_in(choose(stranger().open(path)))
    assert is_in(log_in(password=NEW))


def test_asking_tells_nothing_of_who_has_an_account(mail):
    User.objects.filter(username="reviewer").update(is_active=False)
    User.objects.filter(username="third").update(email="")
    assert len({ask(name).text for name in ("owner", "nobody", "reviewer", "third")}) == 1
    assert mail.recipients() == ["owner"]
    assert list(Job.objects.filter(kind="reset").values_list("state", flat=True)) == ["done"] * 4


def test_nobodys_mailbox_can_be_flooded(mail):
    assert [ask("owner", address=f"192.0.2.{n}").status for n in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize("missing", ["EMAIL_URL", "TARAZA_URL"])
def test_with_no_mail_or_no_address_the_page_points_to_an_admin(mail, settings, missing):
    setattr(settings, missing, "")
    page = stranger().post("/accounts/reset/", name="owner")
    assert ("Ask an admin" in page.text, page.offers(SEND), list(mail)) == (True, False, [])


def test_an_admins_link_works_once_and_ends_the_persons_sessions(people):
    elsewhere, page = (
        Browser(people.owner),
        Browser(people.admin).open(f"/people/{people.owner.pk}/recovery/"),
    )
    [link] = re.findall('value="http://testserver(.*?)"', page.press("Make a link for a new password").html)
    first, second = stranger().open(link), stranger().open(link)
    assert first.press("Save", new_password1="123", new_password2="123").offers("Save")
    choose(first)
    assert choose(second).status == 403
    assert elsewhere.open("/").offers("Log in")
    assert events("password.") == [("password.reset_issued", "admin")]
    assert events("person.password") == [("person.password_changed", "owner")]


def test_of_two_requests_that_both_found_the_link_good_one_wins(people):
    token = resets.issue(None, people.owner).split("/")[-2]
    first, second = (resets.find(people.owner.pk, token) for _ in range(2))
    first.set_password(NEW)
    resets.complete(token, first)
    with pytest.raises(Forbidden):
        resets.complete(token, second)


def test_a_link_opens_no_other_account_no_deactivated_one_and_nothing_once_expired(people, settings):
    link = resets.issue(None, people.owner)
    other = link.replace(f"/{people.owner.pk}/", f"/{people.admin.pk}/")
    odd = [other, f"/accounts/reset/{'9' * 30}/x/", f"/accounts/reset/{people.owner.pk}/ү-%00/"]
    assert {stranger().open(url).status for url in odd} == {403}
    User.objects.filter(username="owner").update(is_active=False)
    assert stranger().open(link).status == 403
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert stranger().open(resets.issue(None, people.admin)).status == 403


def test_only_an_admin_or_a_command_issues_a_link_and_it_leaves_the_second_step_on(people, capsys):
    with pytest.raises(Forbidden):
        resets.issue(people.engineer, people.owner)
    with pytest.raises(Refused, match="No active person"):
        call_command("recover_account", "nobody")
    totp.switch_on(people.owner, "A" * 32)
    call_command("recover_account", "owner")
    choose(stranger().open(capsys.readouterr().out.strip()))
    assert log_in(password=NEW).url == "/accounts/login/code/"
