"""OpenSearch down, slow, answering in part, rejecting items, and losing a node."""

import threading

import pytest
import requests

from annotation import pooling
from annotation.models import Retrieval
from core import health, jobs
from search import indexing, retrieval, systems
from search.engines import opensearch as engine
from search.errors import SearchFailed
from tests import stack
from tests.faults import proxy as proxies
from tests.faults.rig import events
from tests.search.remote.servers import opensearch
from tests.store import settle

pytestmark = pytest.mark.server_only

TEXTS = ["срок отпуска", "лицензия на такси", "вода", "суу төлөмү"]


@pytest.fixture
def proxy(settings, team):
    with proxies.before(settings.OPENSEARCH_URL) as server:
        settings.OPENSEARCH_URL = server.url
        yield server
        settings.OPENSEARCH_URL = server.target


def rankings():
    found = [retrieval.search(systems.current(), text) for text in TEXTS]
    return [[(hit.code, pytest.approx(hit.score, rel=1e-5)) for hit in hits] for hits in found]


def rebuild():
    with jobs.inline():
        job = indexing.request_rebuild(None)
    job.refresh_from_db()
    return job


def altered(**fields):
    return lambda body, forward: forward(body) | fields


@pytest.mark.parametrize(
    "fault",
    [
        lambda body, forward: None,
        altered(timed_out=True),
        altered(_shards={"total": 2, "successful": 1, "failed": 1}),
        altered(_shards={"total": 2, "successful": 1, "failed": 0}),
    ],
    ids=["down", "timed out", "a shard failed", "a shard is gone"],
)
def test_a_search_with_no_whole_answer_fails_visibly_and_pools_nothing(team, proxy, fault):
    proxy.faults["_search"] = fault
    with jobs.inline():
        query = team.lock(team.new_set().slots.get(language="ru"))
        failed = Retrieval.objects.get()
        assert (failed.job.state, query.candidates.count()) == ("failed", 0)
        assert "OpenSearch failed" in failed.job.error
        proxy.faults.clear()
        pooling.retry(team.owner, failed)
    assert query.candidates.exists()


def test_a_search_that_is_too_slow_is_given_up(proxy, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(engine, "SEARCH_SECONDS", -4)  # The client waits five seconds longer than the server.
    proxy.faults["_search"] = lambda body, forward: over.wait(60) and None
    with pytest.raises(SearchFailed, match="ConnectionTimeout"):
        rankings()
    over.set()


def test_an_index_whose_items_are_rejected_is_never_searched(team):
    before, built = rankings(), events("index.built")
    blocked = {"index_patterns": ["taraza-*"], "template": {"settings": {"blocks.write": True}}}
    opensearch("PUT", "_index_template/blocked", json=blocked)
    try:
        job = indexing.request_rebuild(None)
        settle()
    finally:
        opensearch("DELETE", "_index_template/blocked")
    job.refresh_from_db()
    assert (job.state, "cluster_block_exception" in job.error) == ("failed", True)
    assert (rankings(), events("index.built")) == (before, built)

    jobs.retry(None, job)
    settle()
    assert (rankings(), events("index.built")) == (before, built + 1)


def test_items_that_a_busy_node_turns_away_are_sent_again(proxy):
    def busy(body, forward):
        del proxy.faults["_bulk"]
        lines = body.splitlines(keepends=True)
        reply = forward(b"".join(lines[:2]))
        [action] = reply["items"][0]
        turned_away = {action: {"status": 429, "error": {"type": "rejected_execution_exception"}}}
        return {"errors": True, "items": reply["items"] + [turned_away] * (len(lines) // 2 - 1)}

    before, proxy.faults["_bulk"] = rankings(), busy
    assert (rebuild().state, rankings(), proxy.faults) == ("done", before, {})


def test_a_batch_whose_reply_was_lost_changes_no_score(proxy):
    def lose_the_reply(body, forward):
        del proxy.faults["_bulk"]
        forward(b"".join(body.splitlines(keepends=True)[:2]))

    before, proxy.faults["_bulk"] = rankings(), lose_the_reply
    assert (rebuild().state, rankings(), proxy.faults) == ("done", before, {})


def test_an_index_that_silently_lacks_an_item_is_never_searched(proxy):
    def swallow_one(body, forward):
        reply = forward(b"".join(body.splitlines(keepends=True)[2:]))
        return reply | {"items": [reply["items"][0], *reply["items"]]}

    before, proxy.faults["_bulk"] = rankings(), swallow_one
    assert (rebuild().state, rankings()) == ("failed", before)


def test_a_cluster_ranks_as_one_node_does_and_outlives_a_node(team, settings):
    before, alone = rankings(), settings.OPENSEARCH_URL
    with stack.cluster() as (manager, other):
        settings.OPENSEARCH_URL, settings.OPENSEARCH_SHARDS = f"{other.url},{manager.url}", 3
        assert rebuild().state == "done"
        state = requests.get(f"{manager.url}/_cluster/health?wait_for_status=green", timeout=60).json()
        assert (state["active_primary_shards"], state["active_shards"]) == (3, 6)
        assert rankings() == before

        other.kill()
        assert rankings() == before
        [finding] = [each for result in health.examine() for each in result.findings if each.fault]
        assert other.url in finding.what
        assert (rebuild().state, rankings()) == ("done", before)
        settings.OPENSEARCH_URL = alone
