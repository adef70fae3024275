import re
from concurrent.futures import ThreadPoolExecutor

import requests
from django.contrib import admin
from django.core.cache import cache

from core import limits
from core.models import User
from tests.core.login.entering import events, is_in, log_in, stranger
from tests.pages.checks import routes
from tests.team import PASSWORD


def guess(times, username="owner", **client):
    return [log_in(username, "wrong", browser=stranger(**client)).status for _ in range(times)]


def test_after_five_wrong_passwords_that_address_waits_and_no_other_does(people):
    assert guess(6) == [200] * 5 + [429]
    refused = log_in()
    assert (refused.status, refused.response["Retry-After"], is_in(refused)) == (429, "300", False)
    assert is_in(log_in(browser=stranger("192.0.2.2")))
    assert is_in(log_in("reviewer"))


def test_an_unknown_name_is_answered_like_a_known_one_and_is_not_recorded(people):
    assert log_in("nobody", "wrong").text == log_in("owner", "wrong").text
    assert guess(5, "nobody") == guess(5, "owner")
    assert events("login.") == [("login.failed", None)] * 5


def test_one_address_cannot_try_name_after_name(people):
    proxied = {"address": "127.0.0.1", "HTTP_X_FORWARDED_FOR": "192.0.2.1"}
    tried = [guess(1, f"name{number}", **proxied)[0] for number in range(limits.WRONG_FROM_ADDRESS + 1)]
    assert (set(tried[:-1]), tried[-1]) == ({200}, 429)
    assert is_in(log_in(browser=stranger("127.0.0.1", HTTP_X_FORWARDED_FOR="192.0.2.2")))


def test_many_addresses_together_meet_a_limit_that_one_alone_cannot(people, settings):
    assert limits.WRONG_PASSWORDS * 3600 / limits.LOGIN_PAUSE < limits.LOGINS_AN_HOUR
    assert settings.ACCOUNT_RATE_LIMITS["login_from_anywhere"] == f"{limits.LOGINS_AN_HOUR}/h/key"
    settings.ACCOUNT_RATE_LIMITS = settings.ACCOUNT_RATE_LIMITS | {"login_from_anywhere": "7/h/key"}
    assert guess(10) == [200] * 5 + [429] * 5
    assert guess(3, address="192.0.2.2") == [200, 200, 429]


def test_other_entries_do_not_push_the_counts_out(people):
    guess(5)
    cache.set_many({f"z{number}": 1 for number in range(320)})  # Django's default holds 300.
    assert guess(1) == [429]


def test_parallel_guesses_share_one_count_across_processes(people, site):
    def send(_number):
        form = {"username": "owner", "password": "wrong", "csrfmiddlewaretoken": "t" * 32}
        return requests.post(f"{site}/accounts/login/", form, cookies={"csrftoken": "t" * 32}).status_code

    guess(2, address="127.0.0.1")
    with ThreadPoolExecutor(4) as threads:
        statuses = list(threads.map(send, range(8)))
    assert set(statuses) <= {200, 429}
    assert statuses.count(200) <= 3


def test_behind_the_proxy_each_client_has_its_own_count(people):
    guess(5, address="127.0.0.1", HTTP_X_FORWARDED_FOR="192.0.2.1")
    assert log_in(browser=stranger("127.0.0.1", HTTP_X_FORWARDED_FOR="192.0.2.1")).status == 429
    assert is_in(log_in(browser=stranger("127.0.0.1", HTTP_X_FORWARDED_FOR="192.0.2.2")))


def test_the_admins_login_is_the_same_throttled_page(people):
    assert log_in("admin", url="/admin/").url == "/admin/"
    guess(5, "admin")
    assert log_in("admin", url="/admin/").status == 429


def test_an_open_tab_cannot_guess_the_password_on_the_page_that_changes_it(people):
    page = log_in(url="/accounts/password/")
    tried = [page.press("Save", old_password="wrong").status for _ in range(limits.PASSWORD_CHANGES + 1)]
    assert (set(tried[:-1]), tried[-1]) == ({200}, 429)


def test_a_login_is_recorded_and_leads_only_to_this_site(people):
    for elsewhere in ("https://example.org/", "//example.org/", "http://localhost:1/"):
        page = stranger().post("/accounts/login/", username="owner", password=PASSWORD, next=elsewhere)
        assert page.response.redirect_chain == [("/", 302)]
    assert events("login.") == [("login.succeeded", "owner")] * 3


def test_a_deactivated_persons_password_opens_nothing(people):
    User.objects.filter(username="owner").update(is_active=False)
    assert log_in().text == log_in("nobody").text


def test_a_session_from_before_allauth_still_works(people):
    browser = stranger()
    browser.client.force_login(people.owner, "django.contrib.auth.backends.ModelBackend")
    assert browser.open("/").offers("Log out")


def test_there_is_no_sign_up_and_no_page_of_allauths_own():
    assert not [name for _route, name in routes() if re.search("^(social)?account_|signup", name or "")]
    assert not [model for model in admin.site._registry if model.__module__.startswith("allauth")]
