import ast
from datetime import datetime
from functools import partial
from pathlib import Path

from django.db import transaction
from django.utils import timezone

import annotation
import evaluation
from annotation import history
from core import audit
from core.models import AuditEvent

URL = "/sets/laws/history/"


def rows(page):
    return page.html.count('<td class="nowrap muted">')


def recorded_actions():
    """Every code in a function that writes to a set's chain."""
    for path in (path for app in (annotation, evaluation) for path in Path(app.__path__[0]).rglob("*.py")):
        source = path.read_text()
        for function in ast.walk(ast.parse(source)):
            code = ast.unparse(function) if isinstance(function, ast.FunctionDef) else ""
            if ("record(" in code or "audit.Change(" in code) and "record(audit.SITE" not in code:
                texts = (node.value for node in ast.walk(function) if isinstance(node, ast.Constant))
                yield from (text for text in map(str, texts) if _is_action(text))


def _is_action(text):
    subject, dot, verb = text.partition(".")
    return bool(dot) and subject.isidentifier() and verb.isidentifier()


def test_every_action_on_a_sets_chain_has_words_and_no_words_are_left_over():
    assert set(recorded_actions()) == history.ACTIONS.keys()


def test_the_history_says_who_changed_what_with_before_and_after(team, admin, approved, release):
    team.judge(team.owner, approved, "102", "relevant")
    page = admin.open(URL)
    assert "owner ru-01 Verdict given Document: 102 Verdict: Not relevant Relevant" in page.text
    assert rows(page) == AuditEvent.objects.filter(chain="set:laws").count()


def test_the_filters_narrow_by_slot_person_action_and_date(team, admin, ready):
    page = admin.open(URL)
    assert rows(page.press("Show", what="sign_off.given")) == 2
    assert rows(page.press("Show", what="sign_off.given", slot="KY-01")) == 1
    assert rows(page.press("Show", who=team.admin.pk)) == 2
    assert rows(page.press("Show", since="2999-01-01")) == 0
    assert "looks like ru-01" in page.press("Show", slot="first").text


def test_a_date_begins_at_midnight_in_the_site_s_zone(admin, laws, monkeypatch):
    for moment in ("2998-12-31T17:59:59Z", "2998-12-31T18:00:00Z"):  # Bishkek is six hours ahead.
        with monkeypatch.context() as patched, transaction.atomic():
            patched.setattr(timezone, "now", partial(datetime.fromisoformat, moment))
            audit.record(laws.chain, None, "set.changed", laws.chain)
    assert [rows(admin.open(f"{URL}?since={day}")) for day in ("2998-12-31", "2999-01-01")] == [2, 1]


def test_a_slots_history_includes_its_assignment_and_its_withdrawn_queries(team, admin, owner, slot):
    admin.open(slot.set).press("Assign", slots=[slot.pk], owner=team.owner.pk)
    owner.open(team.draft(slot)).press("Withdraw the query", text="Не та тема.")
    text = admin.open(f"{URL}?slot=ru-01").text
    assert "Slot assigned Owner: owner" in text
    assert "Query withdrawn Text: Не та тема." in text


def test_the_pages_of_the_history_hold_each_event_once(admin, approved, monkeypatch):
    total = AuditEvent.objects.filter(chain="set:laws").count()
    monkeypatch.setattr("annotation.views.history.A_PAGE", total - 1)
    first, last = admin.open(URL), admin.open(f"{URL}?page=2")
    assert [(rows(page), "Next →" in page.text, "← Previous" in page.text) for page in (first, last)] == [
        (total - 1, True, False),
        (1, False, True),
    ]
