import json

import pytest

from core import jobs
from evaluation import baselines
from search import retrieval, systems
from search.errors import SearchFailed
from search.remote.templates import TEXT
from tests.evaluation.releases import approved
from tests.pages.browsing import Browser
from tests.search.remote.servers import INDEX, fill_index, opensearch


def found(address, text, query=None, k=10, by="document", **config):
    if query:
        config["template"] = json.dumps({"query": query})
    version = systems.save(None, "theirs", "opensearch", {"address": address, "index": INDEX, **config})
    return [hit.id for hit in retrieval.search(version, text, k=k, by=by)]


def test_a_reply_that_is_not_opensearchs_is_not_an_empty_result(store, endpoint):
    endpoint.answer = lambda request: {"status": "ok"}
    with pytest.raises(SearchFailed, match="no usable “hits”"):
        found(endpoint.url, "закон")
    assert endpoint.requests[0].path == f"/{INDEX}/_search"


@pytest.mark.server_only
def test_fragments_collapse_to_documents_or_articles_however_many_one_act_has(cluster):
    long = [{"act": {"code": 4}, "article": str(n // 300), "text": "налог налог"} for n in range(600)]
    rest = [{"act.code": 5, "text": "налог и сбор"}, {"act": {"code": 6}, "text": "налог, сбор и пошлина"}]
    fill_index([*long, *rest])
    assert found(cluster, "налог", k=2, code="act.code") == ["4", "5"]
    assert found(cluster, "налог", code="act.code") == ["4", "5", "6"]
    assert found(cluster, "налог", by="article", code="act.code", article="article") == [
        "4#0",
        "4#1",
        "5",
        "6",
    ]
    assert found(cluster, "пошлина", code="_id") == ["f601"]
    assert found(cluster, "вода", code="act.code") == []
    collapsing = json.dumps({"query": {"match": {"text": TEXT}}, "collapse": {"field": "act.code"}})
    assert found(cluster, "налог", code="act.code", template=collapsing) == ["4", "5", "6"]
    with pytest.raises(SearchFailed, match=r"hit 1 has no usable “_source\.document_code”"):
        found(cluster, "налог")


@pytest.mark.server_only
def test_the_search_goes_on_past_the_most_hits_that_opensearch_gives_at_once(cluster):
    rest = [
        {"document_code": "3-38", "text": "налог и сбор"},
        {"document_code": "3", "text": "налог и а б в"},
    ]
    fill_index([{"document_code": "long", "text": "налог"}] * 10_001 + rest)
    rescoring = {
        "query": {"match": {"text": TEXT}},
        "rescore": {"query": {"rescore_query": {"match_all": {}}}},
    }
    assert found(cluster, "налог", k=100, template=json.dumps(rescoring)) == ["long", "3-38", "3"]


@pytest.mark.server_only
def test_operators_in_the_text_are_searched_as_words(cluster):
    texts = {"a": "налог сбор", "b": "налог", "c": "вода", "d": "not and"}
    fill_index([{"document_code": code, "text": text} for code, text in texts.items()])
    typed = ["налог -сбор", "налог NOT сбор", "налог AND вода", "*", "нал*", "document_code:c", ">б", "/.*/"]
    for text in [*typed, '"сбор налог', "(вода~2 || \\", TEXT, "вода\\u00"]:
        plain = found(cluster, text)
        for clause in ("query_string", "simple_query_string"):
            assert found(cluster, text, {clause: {"query": TEXT, "fields": ["text"]}}) == plain, (
                clause,
                text,
            )
    wildcard = {"wildcard": {"text": f"{TEXT}*"}}
    assert [found(cluster, text, wildcard) for text in ("вод", "?од", "*")] == [["c"], [], []]


@pytest.mark.server_only
def test_a_pipeline_is_applied_and_the_hits_that_it_drops_do_not_end_the_search(cluster):
    long = [{"document_code": "long", "text": "налог налог", "live": True}] * 50
    rest = [{"document_code": code, "text": "налог и сбор", "live": code == "b"} for code in "ab"]
    fill_index([*long, *rest])
    pipeline = {
        "request_processors": [{"filter_query": {"query": {"term": {"live": True}}}}],
        "response_processors": [{"collapse": {"field": "document_code"}}],
    }
    opensearch("PUT", "_search/pipeline/live", json=pipeline)
    assert found(cluster, "налог", k=2) == ["long", "a"]
    assert found(cluster, "налог", k=2, pipeline="live") == ["long", "b"]
    for config, cause in [
        ({"pipeline": "absent"}, "HTTP 400, Pipeline absent is not defined"),
        ({"index": "absent"}, "HTTP 404, no such index"),
        ({"index": "absent-*"}, "HTTP 404, no such index"),
    ]:
        with pytest.raises(SearchFailed, match=cause):
            found(cluster, "налог", **config)


@pytest.mark.server_only
def test_an_index_tested_and_saved_on_the_page_fills_pools_and_gets_the_baseline(team, cluster):
    texts = {"9-1": "закон и срок отпуска", "007": "жайыт", "only-theirs": "срок ежегодного отпуска"}
    fill_index([{"document_code": code, "text": text} for code, text in texts.items()])
    page = Browser(team.engineer).open("/new-system/opensearch/")
    page = page.press("Test the connection", name="theirs", address=cluster, index=INDEX)
    assert "It answers." in page.text
    assert "101" in page.text
    page.press("Save")
    systems.make_current(team.engineer, systems.named("theirs").system)
    with jobs.inline():
        laws = approved(team)
        run = baselines.of(team.freeze(laws))
    assert laws.queries.filter(candidates__code="only-theirs").count() == 1
    assert [result["ranking"] for result in run.results] == [["only-theirs", "101"], ["007"]]
