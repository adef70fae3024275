import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.seat import Seat
from tests.search.corpora import load_files

ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="package")
def browser():
    """Headless Chromium that can reach only this machine.

    Playwright keeps an event loop running in this thread, where Django then refuses queries. Its scope is
    this package, so that the loop and the permission both end before other tests run.
    """
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        with playwright.chromium.launch(executable_path=path, args=ARGUMENTS) as chromium:
            yield chromium


@pytest.fixture
def sit(browser, site, store):
    """`sit("owner")` logs in, in a browser of its own. A script error or CSP violation fails it."""
    seats = []

    def sit(username=None, *, beside=None, **options):
        options = {"base_url": site, "locale": "en", "viewport": {"width": 1280, "height": 720}} | options
        seats.append(Seat(beside.context if beside else browser.new_context(**options)))
        return seats[-1].log_in(username) if username else seats[-1]

    yield sit
    for seat in seats:
        seat.context.close()
    assert [error for seat in seats for error in seat.errors] == []


@pytest.fixture
def real_acts(people, shared_data):
    load_files(shared_data / "acts" / "acts.jsonl.gz")
    return people
