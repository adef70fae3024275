from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from django.conf import settings

from search.sources.cbd_client import CallFailed, Client, Pace, ShutOut
from tests.search.sources.ministry import QUOTA, SILENCE, Ministry, serving

QUICK = Pace(window=0.05, pauses=(0, 0))
CARD = ("GetDocument", "3-1")


@contextmanager
def calling(ministry, pace=QUICK):
    ministry.add(1)
    with serving(ministry) as base, closing(Client(base, pace)) as client:
        yield client


def test_the_suite_cannot_reach_the_ministry():
    assert settings.TARAZA_CBD_URL == "http://127.0.0.1:1"
    with (
        closing(Client(settings.TARAZA_CBD_URL, QUICK)) as client,
        pytest.raises(CallFailed, match="reached"),
    ):
        client.document("4")


def test_calls_stay_within_the_rate_limit():
    ministry = Ministry(calls=3, window=0.15)
    with calling(ministry, replace(QUICK, calls=3, window=0.15)) as client:
        for _ in range(10):
            client.document("3-1")
    assert (len(ministry.calls), ministry.over_limit) == (10, 0)


def test_the_quota_text_and_a_server_error_are_retried():
    ministry = Ministry()
    ministry.faults[CARD] = [QUOTA, (502, b"")]
    with calling(ministry) as client:
        assert client.document("3-1")["documentCode"] == 101


@pytest.mark.parametrize(
    ("replies", "error", "message"),
    [
        ([QUOTA] * 3, ShutOut, "quota"),
        ([(403, b"")], ShutOut, "403"),
        ([(500, b"")] * 3, CallFailed, "HTTP 500, 3 times"),
        ([(302, b"")], CallFailed, "HTTP 302"),
        ([(200, b"<html>")], CallFailed, "no JSON object: '<html>'"),
    ],
)
def test_a_lasting_fault_is_named_and_not_tried_again(replies, error, message):
    ministry = Ministry()
    ministry.faults[CARD] = list(replies)
    with calling(ministry) as client, pytest.raises(error, match=message):
        client.document("3-1")
    assert len(ministry.calls) == len(replies)


def test_a_silent_server_is_given_up_after_the_retries():
    ministry = Ministry()
    ministry.faults[CARD] = [SILENCE] * 3
    with (
        calling(ministry, replace(QUICK, timeout=0.05)) as client,
        pytest.raises(CallFailed, match=r"no answer in 0\.05 s, 3 times"),
    ):
        client.document("3-1")


def test_a_list_that_ends_early_is_a_failure():
    ministry = Ministry()
    ministry.faults["GetDocuments", "1"] = [(200, b'{"totalResultsCount": 9, "data": [{}]}')]
    ministry.faults["GetDocuments", "2"] = [(200, b'{"totalResultsCount": 9, "data": []}')]
    with calling(ministry) as client, pytest.raises(CallFailed, match="after 1 of 9"):
        list(client.pages({}))
