"""Each step writes its event, and steps that race come wholly before or wholly after one another."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import pytest
from django.db import IntegrityError, connection

from annotation import assignment, bundle, dossier, drafting, integrity, judging, pooling, releases, review
from annotation.judging import Opinion
from core import jobs
from core.errors import Refused
from core.models import AuditChain, AuditEvent
from search import retrieval, systems
from tests.annotation.records import actions, everything
from tests.team import fresh

ROUNDS = 15


def race(*steps):
    """Start the steps at once, each on a connection of its own. Say which were not refused."""
    start = threading.Barrier(len(steps))

    def run(step):
        connection.ensure_connection()
        start.wait()
        try:
            with jobs.inline():
                step()
        except Refused:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(steps)) as threads:
        return list(threads.map(run, steps))


def edit(team, query, reason):
    """The owner's request to change the reason of one verdict, from a page that is open now."""
    candidate = query.candidates.get(code="102")
    seen = candidate.judgment("owner").revision
    opinion = Opinion("not_relevant", reason)
    return lambda: judging.judge(team.owner, candidate, opinion, revision=query.revision, seen=seen)


def after_searches(count, step):
    """A freeze starts with a search, so a step that started at once would always be first."""
    for _ in range(count):
        retrieval.search(systems.current(), "отпуск")
    step()


def signature(team, query):
    shown = dossier.read(query).digest()
    return lambda: review.sign_off(team.reviewer, query, query.revision, shown, review.CONFIRMATIONS)


def test_every_step_leaves_its_event(inline, team, slot):
    query = team.dispute(team.submit(team.lock(slot)), "101")
    query = team.judge(team.reviewer, query, "101", "relevant")
    review.send_back(team.reviewer, query, query.revision, "Поищите ещё.")
    pooling.add_document(team.owner, query, fresh(query).revision, "a.pdf")
    query = team.sign(team.submit(query))
    review.reopen(team.admin, query, query.revision, "Ошибка")
    assignment.assign(team.admin, slot, team.third, team.reviewer)
    query = fresh(query)
    drafting.change_need(team.third, query, query.revision, replace(drafting.Need.of(query), law="either"))
    query = fresh(query)
    judging.confirm_verdicts(team.third, query, query.revision, dossier.read(query).digest())
    drafting.withdraw(team.admin, query, query.revision, "Повтор")
    expected = """
        draft.saved query.locked pool.searched pool.search_finished verdict.given protocol.official_checked
        query.submitted review.taken dispute.opened dispute.commented dispute.closed review.sent_back
        query.back_to_judging pool.document_added sign_off.given query.reopened sign_off.voided slot.assigned
        need.changed verdict.confirmed query.withdrawn"""
    assert list(dict.fromkeys(actions(query))) == expected.split()
    assert list(integrity.faults(AuditChain.objects.all())) == []


def test_an_event_says_who_changed_what_from_what(team, completed):
    team.judge(team.owner, completed, "102", "relevant")
    event = AuditEvent.objects.last()
    verdicts = [json.loads(side)["verdict"] for side in (event.before, event.after)]
    assert (event.chain_id, event.actor, verdicts) == ("set:laws", team.owner, ["not_relevant", "relevant"])


def test_a_change_whose_event_cannot_be_written_does_not_happen(team, completed):
    AuditChain.objects.filter(name="set:laws").update(length=0)
    before = everything()
    with pytest.raises(IntegrityError, match=r"audit event|one_event_per_position"):
        team.judge(team.owner, completed, "102", "relevant")
    assert everything() == before


def test_of_an_edit_and_a_sign_off_at_once_exactly_one_wins(team, agreed):
    for number in range(ROUNDS):
        query = team.judge(team.owner, agreed, "102", "not_relevant", reason="shares_words")
        steps = {"edit": edit(team, query, "nearby_topic"), "sign": signature(team, query)}
        order = sorted(steps, reverse=number % 2)
        won = dict(zip(order, race(*map(steps.get, order)), strict=True))
        query = fresh(query)
        standing = [sign_off.digest for sign_off in query.sign_offs.filter(voided_at=None)]
        assert won["edit"] != won["sign"]
        assert (query.state, standing) == (
            ("approved", [dossier.read(query).digest()]) if won["sign"] else ("in_review", [])
        )
        team.judge(team.owner, query, "102", "not_relevant")
    assert list(integrity.faults(AuditChain.objects.all())) == []


def test_an_edit_racing_a_freeze_blocks_it_or_stays_out_of_the_release(team, ready, approved):
    for number in range(ROUNDS):
        # A new search each round, so that no freeze is refused as a repeat of the last.
        pooling.search(team.owner, approved, fresh(approved).revision, "short", f"отпуск {number}")
        query = team.sign(team.submit(approved))
        signed, wanted = dossier.read(query).content(), releases.next_number(ready)

        frozen, edited = race(
            partial(releases.freeze, team.admin, ready, wanted),
            partial(after_searches, number % 3, edit(team, query, "nearby_topic")),
        )
        made = [release.read_json(bundle.EVIDENCE)[0] for release in ready.releases.filter(number=wanted)]
        assert (edited, fresh(query).state, made) == (True, "in_review", [signed] if frozen else [])
    assert list(integrity.faults(AuditChain.objects.all())) == []


def test_the_same_request_sent_twice_at_once_takes_effect_once(team, laws, agreed):
    assert sorted(race(*[signature(team, agreed)] * 2)) == [False, True]
    slot = laws.slots.get(language="ky")
    assert sorted(race(*[lambda: team.draft(slot, lock=True)] * 2)) == [False, True]
    team.sign(team.agree(team.submit(slot.queries.get())))
    assert sorted(race(*[lambda: releases.freeze(team.admin, laws, 1)] * 2)) == [False, True]
