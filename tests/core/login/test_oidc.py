"""Against a real provider on loopback, whose page logs in whichever subject is typed."""

from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from oidc_provider_mock import run_server_in_thread

from core import invitations
from core.login import identities, resets, totp
from core.models import Invitation, User
from tests.core.login.entering import SECURITY, events, is_in, stranger
from tests.pages.browsing import Browser
from tests.team import PASSWORD

BUTTON = "Log in with Ministry"


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield f"http://127.0.0.1:{server.server_port}"


@pytest.fixture(autouse=True)
def _configured(issuer, settings, people):
    settings.OIDC_ISSUER, settings.OIDC_NAME = issuer, "Ministry"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "taraza", "secret"


def destination(page):
    return page.response["Refresh"].partition("url=")[2]


def way_back(page, **answer):
    return requests.post(destination(page), answer, allow_redirects=False).headers["Location"]


def come_back(page, **answer):
    return page.browser.open(way_back(page, **answer))


def log_in(subject, url="/"):
    return come_back(stranger().open(url).press(BUTTON), sub=subject)


def link(browser, subject):
    return come_back(browser.open(SECURITY).press("Link my account", password=PASSWORD), sub=subject)


def test_a_person_links_their_account_logs_in_by_it_and_unlinks_it(people):
    page = link(Browser(people.owner), "s1")
    entered = log_in("s1", "/sets/")
    assert (entered.url, entered.attribute("data-user")) == ("/sets/", [str(people.owner.pk)])
    page.press("Unlink my account", password=PASSWORD)
    assert not is_in(log_in("s1"))
    assert events("oidc.") == [("oidc.linked", "owner"), ("oidc.unlinked", "owner")]
    assert events("login.") == [("login.succeeded", "owner")]


def test_an_unlinked_identity_makes_no_account_and_gets_none_by_its_e_mail_or_name(issuer):
    User.objects.filter(username="owner").update(email="owner@example.org")
    claims = {"email": "owner@example.org", "email_verified": True, "preferred_username": "owner"}
    requests.put(f"{issuer}/users/owner", json=claims).raise_for_status()
    count, page = User.objects.count(), log_in("owner")
    assert (page.status, is_in(page), User.objects.count()) == (403, False, count)
    assert "Nobody here has linked" in page.text


def test_an_invited_person_is_led_to_link_their_account(people):
    secret = invitations.invite(people.admin, Invitation(name="new", is_engineer=True), [])
    typed = {"username": "new", "password1": PASSWORD, "password2": PASSWORD}
    page = stranger().open(f"/join/{secret}/").press("Create the account", **typed)
    come_back(page.press("Link my account", password=PASSWORD), sub="s2")
    assert is_in(log_in("s2"))


def test_linking_needs_the_password_and_takes_nobody_elses_identity(people):
    owner = Browser(people.owner)
    assert "Refresh" not in owner.open(SECURITY).press("Link my account", password="wrong").response
    assert come_back(owner.post("/accounts/oidc/", process="connect"), sub="s1").status == 403
    link(Browser(people.reviewer), "s1")
    assert link(owner, "s1").status == 409
    assert not identities.is_linked(people.owner)


def test_the_provider_skips_neither_deactivation_nor_the_second_step(people):
    identities.link(people.owner, "s1")
    code = totp.switch_on(people.owner, "A" * 32)[0]
    asking = log_in("s1")
    assert not is_in(asking)
    assert is_in(asking.press("Log in", code=code))
    User.objects.filter(username="owner").update(is_active=False)
    assert log_in("s1").status == 403


def test_another_issuers_subject_of_the_same_name_is_another_identity(people, settings, issuer):
    settings.OIDC_ISSUER = "https://former.example.org"
    identities.link(people.owner, "s1")
    settings.OIDC_ISSUER = issuer
    assert not is_in(log_in("s1"))


def test_a_password_reset_drops_the_link(people):
    identities.link(people.owner, "s1")
    new = dict.fromkeys(["new_password1", "new_password2"], "another long phrase")
    stranger().open(resets.issue(None, people.owner)).press("Save", **new)
    assert not is_in(log_in("s1"))


def test_an_answer_serves_only_the_browser_that_asked(people):
    identities.link(people.owner, "s1")
    page = stranger().open(way_back(stranger().open("/").press(BUTTON), sub="s1"))
    assert (page.status, is_in(page)) == (403, False)


def test_the_request_has_pkce_and_the_sites_own_address(settings):
    settings.TARAZA_URL = "https://taraza.example.org"
    asked = parse_qs(urlsplit(destination(stranger().open("/").press(BUTTON))).query)
    assert asked["redirect_uri"] == ["https://taraza.example.org/accounts/oidc/callback/"]
    assert (asked["code_challenge_method"], asked["scope"]) == (["S256"], ["openid"])


def test_a_provider_that_refuses_or_fails_gives_a_plain_refusal(settings, issuer):
    denied, leaving = (stranger().open("/").press(BUTTON) for _ in range(2))
    pages, back = [come_back(denied, action="deny")], way_back(leaving, sub="s1")
    settings.OIDC_ISSUER = f"{issuer}/nowhere"
    pages += [stranger().open("/").press(BUTTON), leaving.browser.open(back)]
    assert [(page.status, "did not confirm" in page.text) for page in pages] == [(403, True)] * 3


def test_with_no_issuer_there_is_no_oidc(settings):
    settings.OIDC_ISSUER = ""
    assert not stranger().open("/").offers(BUTTON)
    assert (
        stranger().post("/accounts/oidc/").status == stranger().open("/accounts/oidc/callback/").status == 404
    )
