"""What the workbench's tests share: opening it, what the server has recorded, and a line that fails."""

import json

from playwright.sync_api import expect

from core.models import AuditEvent

VERDICTS = "**/verdict/"


def locked(team, wording=None, **fields):
    """The Russian query of a new set. In the small corpus its pool is 101, 102 and 103."""
    return team.lock(team.new_set(**fields).slots.get(language="ru"), wording)


def codes(query):
    """The pool, in the order in which it is offered."""
    return list(query.candidates.values_list("code", flat=True))


def open_bench(seat, query, code=None):
    asked = f"?candidate={query.candidates.get(code=code).pk}" if code else ""
    seat.page.goto(f"/queries/{query.pk}/judge/{asked}")
    return seat


def shows(seat, code):
    """Exactly one candidate is on the page, and it is this one."""
    expect(seat.page.locator("[data-candidate]")).to_have_attribute("data-candidate", code)
    return seat


def given(person):
    """Each verdict of this person that the audit trail holds, as (code, verdict)."""
    events = AuditEvent.objects.filter(action="verdict.given", actor=person).order_by("pk")
    return [(after["code"], after["verdict"]) for after in (json.loads(event.after) for event in events)]


class Line:
    """Until it is mended, `fault(route)` gets the matching requests of a page or a whole browser."""

    def __init__(self, target, pattern, fault):
        self.mended = False
        target.route(pattern, lambda route: route.continue_() if self.mended else fault(route))

    def mend(self):
        self.mended = True


class Cut(Line):
    def __init__(self, target, pattern):
        super().__init__(target, pattern, lambda route: route.abort())


class Slow(Line):
    """Holds requests until it is mended."""

    def __init__(self, target, pattern):
        self.held = []
        super().__init__(target, pattern, lambda route: self.held.append(route))

    def mend(self):
        super().mend()
        for route in self.held:
            route.continue_()
