"""Real clients send conflicting steps to the real server at once. One must come wholly first."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
import requests
from django.db import transaction
from django.test import Client

from annotation import drafting, review
from annotation.models import Judgment, Query
from core import audit
from core.models import AuditEvent, User
from evaluation import runs
from tests.store import settle
from tests.workflow.routine import WORDINGS, advance, finish, next_step
from tests.workflow.workshop import Workshop

CSRF = "t" * 32
DONE = (200, 302)


@pytest.fixture
def shop(team):
    shop = Workshop(team, {"ru": 1})
    yield shop
    settle()
    shop.check_approved()
    finish(shop)


@pytest.fixture
def slot(shop):
    return shop.set.slots.get()


@pytest.fixture(params=["as listed", "reversed"])
def race(request, site, shop):
    """Sends `(person, path, fields)` requests, and gives their statuses.

    The set's lock is held while they arrive, so that all have read the same state before any can write.
    The pauses only make that likely: no assertion depends on it.
    """

    def send(cookies, path, fields):
        data = {"csrfmiddlewaretoken": CSRF, **fields}
        return requests.post(site + path, data, cookies=cookies, allow_redirects=False, timeout=60)

    def race(*requested):
        order = 1 if request.param == "as listed" else -1
        prepared = [(logged_in(name), path, fields) for name, path, fields in requested]
        with ThreadPoolExecutor() as clients, transaction.atomic():
            audit.lock(shop.set.chain)
            sent = []
            for each in prepared[::order]:
                sent.append(clients.submit(send, *each))
                time.sleep(0.08)
        statuses = [reply.result().status_code for reply in sent[::order]]
        assert set(statuses) <= {*DONE, 400, 403, 409}
        settle()
        return statuses

    return race


def logged_in(name):
    client = Client()
    client.force_login(User.objects.get(username=name))
    return {"csrftoken": CSRF, "sessionid": client.cookies["sessionid"].value}


def winner(statuses):
    [place] = [place for place, status in enumerate(statuses) if status in DONE]
    return place


def step(name, page, action, **fields):
    return name, f"/queries/{page.query.pk}/{action}/", {"revision": page.query.revision, **fields}


def sign_off(name, page):
    return step(name, page, "sign-off", shown=page.digest, confirmed=list(review.CONFIRMATIONS))


def verdict(name, page, code, given):
    candidate = page.candidate(code)
    held = candidate.judgment("owner" if name == "owner" else "reviewer")
    seen = {"revision": page.query.revision, "seen": held.revision if held else 0}
    fields = {"user": User.objects.get(username=name).pk, "verdict": given, **seen}
    return name, f"/candidates/{candidate.pk}/verdict/", fields


def freeze(name, number=1):
    return name, "/sets/laws/releases/", {"number": number}


def ready_to_sign(shop, slot):
    advance(shop, slot, "in_review")
    while shop.look(slot).file.unreviewed:
        next_step(shop, slot)
    return shop.look(slot)


def events(action):
    return AuditEvent.objects.filter(action=action).count()


def test_of_two_people_who_lock_one_slot_one_gets_it(shop, slot, race):
    need = drafting.Need("Нужна норма закона.", "native_speaker", "situation", "in_force")
    entries = list(zip(["owner", "third"], WORDINGS["ru"], strict=False))
    fields = {**asdict(need), "public_only": "on", "lock": ""}
    statuses = race(*((name, f"/slots/{slot.pk}/", {**fields, "wording": text}) for name, text in entries))
    name, wording = entries[winner(statuses)]
    shop.written(name, Query.objects.get(wording=wording), wording, need.need)
    assert (Query.objects.count(), events("query.locked")) == (1, 1)


def test_a_verdict_and_a_sign_off_do_not_both_pass(shop, slot, race):
    page = ready_to_sign(shop, slot)
    if winner(race(verdict("owner", page, "102", "relevant"), sign_off("reviewer", page))):
        shop.signed("reviewer", page)
    else:
        shop.account("owner", page).say("owner", "102", "relevant", page.query.need)
        assert events("sign_off.given") == 0


def test_of_two_reviewers_one_takes_the_review(shop, slot, race):
    page, people = advance(shop, slot, "in_review"), [("reviewer", "101"), ("third", "102")]
    name, code = people[winner(race(*(verdict(name, page, code, "relevant") for name, code in people)))]
    shop.account(name, page).say(name, code, "relevant", page.query.need)
    assert (
        str(shop.look(slot).query.slot.reviewer) == str(Judgment.objects.get(role="reviewer").author) == name
    )


def test_an_edit_comes_wholly_before_or_wholly_after_a_freeze(shop, slot, race):
    page = advance(shop, slot)
    edited, frozen = race(verdict("owner", page, "102", "relevant"), freeze("admin"))
    assert (edited, shop.set.releases.count()) == (200, frozen == 302)
    if frozen == 302:
        shop.released(release := shop.set.releases.get())
        assert AuditEvent.objects.get(action="sign_off.voided").position > release.audit_length
    shop.account("owner", page).say("owner", "102", "relevant", page.query.need)


def test_two_freezes_make_one_release(shop, slot, race):
    advance(shop, slot)
    assert sorted(race(freeze("admin"), freeze("superuser"))) == [302, 409]
    shop.released(release := shop.set.releases.get())
    assert release.runs.count() == 1


def test_holes_that_meet_a_sign_off_are_never_left_signed_and_unjudged(shop, slot, race, team):
    finish(shop)
    run = runs.upload(team.engineer, shop.set.releases.get(), "theirs", {"ru-01": ["a.pdf", "101"]})
    page = shop.look(slot)
    shop.heeding(review.reopen, "owner", page.query, page.query.revision, "Нужно проверить.")
    page = ready_to_sign(shop, slot)
    sent, _signed = race(("engineer", run.get_absolute_url(), {"depth": 10}), sign_off("reviewer", page))
    page = shop.look(slot)
    assert (sent, page.query.state, page.verdicts["a.pdf"]) == (302, "judging", "")
    assert events("sign_off.given") == events("sign_off.voided")


def test_a_step_sent_twice_is_taken_once(shop, slot, race):
    page = advance(shop, slot, "judging")
    assert race(*[verdict("owner", page, "101", "relevant")] * 2) == [200, 200]
    shop.account("owner", page).say("owner", "101", "relevant", page.query.need)
    assert events("verdict.given") == 1

    while (page := shop.look(slot)).file.submit_blockers():
        next_step(shop, slot)
    assert 302 in race(*[step("owner", page, "submit")] * 2)
    page = ready_to_sign(shop, slot)
    assert 302 in race(*[sign_off("reviewer", page)] * 2)
    shop.signed("reviewer", page)
    assert 302 in race(*[freeze("admin")] * 2)
    shop.released(shop.set.releases.get())
    assert events("query.submitted") == events("sign_off.given") == 1
