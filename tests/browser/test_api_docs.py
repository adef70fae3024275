from playwright.sync_api import expect

from core import tokens
from tests.browser.seat import watch


def test_the_api_docs_can_call_the_api_with_nothing_from_another_host(browser, site, people):
    people.new_set("laws")
    with browser.new_page() as page:
        page.set_default_timeout(60_000)
        requested, errors = [], watch(page)
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{site}/api/v1/docs/")

        page.get_by_role("button", name="Authorize").click()
        bearer = page.locator(".auth-container", has_text="tokenAuth")
        bearer.get_by_role("textbox").fill(tokens.create(None, people.engineer))
        bearer.get_by_role("button", name="Apply credentials").click()
        bearer.get_by_role("button", name="Close").click()
        page.get_by_text("Sets with their quotas and releases").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"slug": "laws"', timeout=60_000)
    assert not errors
    assert all(url.startswith((f"{site}/", "data:", "blob:")) for url in requested)
