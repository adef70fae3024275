"""Logging in as a person does, and what the audit trail made of it."""

from core.models import AuditEvent
from tests.pages.browsing import Browser
from tests.team import PASSWORD

SECURITY = "/accounts/security/"


def stranger(address="192.0.2.1", **headers):
    """The address is only what Django's test client claims; nothing connects to it."""
    browser = Browser()
    browser.client.defaults |= {"REMOTE_ADDR": address, **headers}
    return browser


def log_in(username="owner", password=PASSWORD, url="/", browser=None):
    return (browser or stranger()).open(url).press("Log in", username=username, password=password)


def is_in(page):
    return page.browser.open("/").offers("Log out")


def events(prefix):
    found = AuditEvent.objects.filter(action__startswith=prefix).order_by("pk")
    return list(found.values_list("action", "actor__username"))
