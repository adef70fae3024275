import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib import admin

from tests.browser import tour

WORDINGS = [
    "срок ежегодного отпуска",
    "отпуск товаров со склада",
    "лицензия на такси срок",
    "поливная вода",
    "налог",
    "пенсия",
]
ANSWERS = ["101", "102", "103", "a.pdf"]


def faults(page, name):
    """To preload an imported stylesheet, axe would make an inline one, which the pages' policy forbids."""
    violations = (
        Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    )
    return [
        f"{name}: {violation['id']} at {node['target']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


@pytest.mark.embedded_only  # The pages are the same in both modes, and this is slow.
@pytest.mark.parametrize(("locale", "scheme", "width"), [("ru", "light", 1280), ("ky", "dark", 768)])
def test_no_page_has_a_serious_fault_or_is_wider_than_the_screen(team, sit, locale, scheme, width):
    pages = tour.prepare(team, WORDINGS, ANSWERS)
    options = {"locale": locale, "color_scheme": scheme, "viewport": {"width": width, "height": 720}}
    seats = {user: sit(user, **options) for user in {user for user, _ in pages.values()}}
    found = []
    for name, (user, path) in pages.items():
        page = seats[user].page
        assert page.goto(path).status == {"refused": 403, "not found": 404}.get(name, 200)
        page.evaluate("document.querySelectorAll('main details').forEach(details => details.open = true)")
        found += faults(page, name)
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append(f"{name}: wider than the screen")

    owner = seats["owner"]
    owner.page.goto(pages["workbench"][1])
    owner.key("C", "2", "Z", "O").page.locator(".outline button").first.wait_for()
    found += faults(owner.saved().page, "outline") + faults(owner.key("?").page, "help")
    assert found == []


@pytest.mark.embedded_only
def test_no_page_of_the_django_admin_has_a_serious_fault(team, sit):
    tour.prepare(team, WORDINGS, ANSWERS)
    page, paths = sit("admin").page, ["/admin/"]
    for model in admin.site._registry:
        listing = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        paths += [listing, *(f"{listing}{record.pk}/change/" for record in model.objects.all()[:1])]
    found = []
    for path in paths:
        assert page.goto(path).status == 200
        found += faults(page, path)
    assert found == []
