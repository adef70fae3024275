from playwright.sync_api import expect

from tests.cli import eventually


def test_an_injected_script_or_style_does_nothing_and_would_fail_any_of_these_tests(sit):
    seat = sit()
    seat.page.goto("/accounts/login/")
    markup = '<img src="data:," onerror="document.title = 1"><style>main { display: none }</style>'
    seat.page.evaluate("markup => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    eventually(lambda: seat.page.title() and len(seat.errors) == 2, 20)
    expect(seat.page.locator("main")).to_be_visible()
    assert "Taraza" in seat.page.title()
    seat.errors.clear()
