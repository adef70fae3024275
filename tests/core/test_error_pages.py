from django.db import connection
from django.test import Client

from tests.pages.browsing import Browser


def test_every_reply_carries_a_policy_that_allows_nothing_inline_or_foreign(people):
    client = Browser(people.admin).client
    for url in ("/", "/admin/", "/api/v1/docs/", "/api/v1/sets/", "/nowhere/", "/static/taraza/mark.svg"):
        reply = client.get(url)
        policy = dict(rule.split(" ", 1) for rule in reply["Content-Security-Policy"].split("; "))
        assert policy.pop("img-src") == "'self' data:"
        assert set(policy.values()) == {"'none'", "'self'"}
        assert {policy[name] for name in ("default-src", "base-uri", "frame-ancestors")} == {"'none'"}
        assert policy["form-action"] == "'self'"
        reply.close()


def test_a_form_with_no_csrf_token_says_what_to_do_in_the_persons_language(store):
    page = Browser().request("post", "/accounts/login/", headers={"Accept-Language": "ru"})
    assert (page.status, page.attribute("lang"), "Форма устарела" in page.text) == (403, ["ru"], True)


def test_a_crash_shows_a_plain_page_that_needs_no_database(people):
    def fail(*_query):
        raise RuntimeError("secret cause")

    client = Client(raise_request_exception=False)
    client.force_login(people.owner)
    with connection.execute_wrapper(fail):
        reply = client.get("/")
    assert (reply.status_code, "The server failed" in reply.text, "secret" in reply.text) == (
        500,
        True,
        False,
    )
