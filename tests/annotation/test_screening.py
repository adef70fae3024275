import json
import logging

import pytest

from annotation import disputes, drafting, free_search, guide_format, importing, pooling, review, screening
from annotation.drafting import Need
from annotation.models import Retrieval
from search import systems
from search.ranking import Question
from tests.annotation.records import refused
from tests.search.corpora import act, load
from tests.store import drop_indexes
from tests.team import fresh

SECRETS = ["20101199001234", "0555123456", "someone@example.org", "AN1234567"]


def assert_kept_out(caplog, *steps):
    caplog.set_level(logging.DEBUG)
    for step in steps:
        for secret in SECRETS:
            with refused("Remove it") as caught:
                step(secret)
            assert secret not in f"{caught.value} {caplog.text}"


def load_file(by, content):
    importing.import_queries(by, "laws", guide_format.read(json.dumps(content).encode()))


def test_personal_data_stays_out_of_drafts_sets_imports_and_free_searches(team, slot, caplog):
    record = {"id": "ru-01", "language": "ru", "query": "отпуск", "relevant_document_codes": []}
    assert_kept_out(
        caplog,
        lambda text: drafting.save_draft(team.superuser, slot, f"отпуск {text}", Need()),
        lambda text: drafting.save_draft(team.superuser, slot, "отпуск", Need(text)),
        lambda text: free_search.search(team.superuser, [systems.current()], Question(text)),
        lambda text: load_file(team.superuser, [record | {"query": text}]),
        lambda text: load_file(team.superuser, [record | {"relevant_document_codes": [text]}]),
        lambda text: load_file(team.superuser, {"contact": f"Автор:\n{text}", "queries": [record]}),
    )
    with refused("phone"):
        team.new_set("0555123456")


def test_personal_data_stays_out_of_every_later_step(team, submitted, caplog):
    query, candidate = submitted, submitted.candidates.first()
    need = vars(Need.of(query))
    assert_kept_out(
        caplog,
        lambda text: drafting.change_need(team.owner, query, query.revision, Need(**need | {"need": text})),
        lambda text: drafting.withdraw(team.superuser, query, query.revision, text),
        lambda text: pooling.search(team.owner, query, query.revision, "short", text),
        lambda text: pooling.add_document(team.owner, query, query.revision, text),
        lambda text: disputes.comment(team.reviewer, candidate, text),
        lambda text: review.send_back(team.reviewer, query, query.revision, text),
    )
    query = team.sign(team.agree(query))
    assert_kept_out(caplog, lambda text: review.reopen(team.superuser, query, query.revision, text))


def test_personal_data_stays_out_of_a_waiver(team, slot, caplog):
    drop_indexes()
    team.lock(slot)
    assert_kept_out(caplog, lambda text: pooling.waive(team.superuser, Retrieval.objects.get(), text))


def test_a_known_document_code_is_not_personal_data(store):
    load([act("230021083", "Текст", aliases=["20101199001234"])])
    assert (screening.problems("акт 20101199001234"), screening.doubts("акт 230021083")) == ([], [])


def test_ambiguous_digits_wait_for_an_answer_that_covers_those_digits_alone(team, locked):
    with refused("long number", screening.Unanswered) as caught:
        drafting.withdraw(team.owner, locked, locked.revision, "номер 555123456")
    answers = [doubt.key for doubt in caught.value.doubts]
    with refused("long number"):
        drafting.withdraw(team.owner, locked, locked.revision, "номер 777123456", answers)
    drafting.withdraw(team.owner, locked, locked.revision, "номер 555123456", answers)
    assert fresh(locked).state == "withdrawn"


@pytest.mark.parametrize("text", [" \n", "a\0b", "a\ud800", "я" * 4001], ids=["blank", "NUL", "half", "long"])
def test_text_that_cannot_be_stored_is_refused(store, text):
    with refused("empty|cannot be stored|longer"):
        screening.screen(text)
