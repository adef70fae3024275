import json

import pytest

from core import jobs
from core.errors import Refused
from core.models import AuditEvent, Job
from evaluation import baselines
from search import retrieval, systems
from search.errors import SearchFailed
from search.models import SystemVersion
from search.ranking import Filters
from tests.evaluation.releases import approved
from tests.pages.browsing import Browser
from tests.search.corpora import act, load
from tests.search.remote.servers import Raw, fragments_of, serving


@pytest.fixture
def theirs(store, endpoint):
    return lambda **config: systems.save(
        None, "theirs", "http", {"address": f"{endpoint.url}/find", **config}
    )


def found(version, text="закон", **options):
    return [hit.id for hit in retrieval.search(version, text, **options)]


def test_it_widens_until_k_documents_come_or_the_hits_end(theirs, endpoint):
    endpoint.answer = fragments_of(*["long"] * 500, "b", "long", "a", "c")
    assert found(theirs(), k=3) == ["long", "b", "a"]
    assert [request.body["size"] for request in endpoint.requests] == [3, 12, 48, 192, 768]
    assert found(theirs(), k=10) == ["long", "b", "a", "c"]


def test_no_number_of_one_acts_fragments_hides_the_next_act(theirs, endpoint):
    endpoint.answer = fragments_of(*["long"] * 10_001, "a")
    assert found(theirs(), k=100) == ["long", "a"]
    assert [request.body["size"] for request in endpoint.requests][-3:] == [6400, 10_000, 40_000]


def test_an_endpoint_that_takes_no_size_is_asked_once(theirs, endpoint):
    endpoint.answer = lambda request: [{"document_code": "a"}] * 20
    assert found(theirs(template='{"q": "%SearchText%"}', hits="")) == ["a"]
    assert len(endpoint.requests) == 1


def test_no_hits_is_an_empty_result(theirs, endpoint):
    endpoint.answer = fragments_of()
    assert found(theirs()) == []


def test_aliases_resolve_before_the_cut_and_unknown_codes_stay_verbatim(theirs, endpoint):
    load([act("101", "Текст.", aliases=["9-1"])])
    endpoint.answer = fragments_of("9-1", 101, "007", 12345.0, ["a.pdf"], "last")
    assert found(theirs(), k=4) == ["101", "007", "12345", "a.pdf"]


def test_articles_collapse_by_their_own_field(theirs, endpoint):
    hits = [("4", "205-1"), ("4", "205-1"), ("4", 7), ("5", None)]
    endpoint.answer = fragments_of(*({"document_code": code, "at": {"n": n}} for code, n in hits))
    assert found(theirs(article="at.n"), by="article") == ["4#205-1", "4#7", "5"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [([9.5, 2, -1], [9.5, 2, -1]), ([1, 1, 0], [3, 2, 1]), ([1, 2, 3], [3, 2, 1]), ([5, None, 1], [3, 2, 1])],
)
def test_their_order_is_kept_with_falling_scores(theirs, endpoint, given, kept):
    endpoint.answer = fragments_of(*({"document_code": c, "s": s} for c, s in zip("bca", given, strict=True)))
    hits = retrieval.search(theirs(score="s"), "закон")
    assert [(hit.id, hit.score) for hit in hits] == list(zip("bca", kept, strict=True))


def test_get_sends_the_template_as_parameters(theirs, endpoint):
    endpoint.answer = lambda request: {"data": {"items": [{"act": {"code": 4}}]}}
    template = '{"q": "%SearchText%", "n": "%Size%", "in": ["title", "text"], "exact": true}'
    text = 'ст. 5 & n=1 #"%Size%" +'
    assert found(theirs(method="GET", template=template, hits="data.items", code="act.code"), text) == ["4"]
    [request] = endpoint.requests
    assert (request.method, request.path) == ("GET", "/find")
    assert request.query == {"q": [text], "n": ["10"], "in": ["title", "text"], "exact": ["true"]}


@pytest.mark.parametrize("code", [None, "", "a b", True, 1.5, ["a", "b"], "\0"])
def test_a_hit_with_no_usable_code_fails_the_search(theirs, endpoint, code):
    endpoint.answer = fragments_of("101", code)
    with pytest.raises(SearchFailed, match="hit 2 has no usable “document_code”"):
        found(theirs())


def test_a_reply_with_no_list_of_hits_is_not_an_empty_result(theirs, endpoint):
    endpoint.answer = lambda request: {"error": "busy"}
    with pytest.raises(SearchFailed, match="no usable “hits”"):
        found(theirs())


def test_filters_and_unmapped_articles_are_refused_without_a_call(theirs, endpoint):
    with pytest.raises(Refused, match="no filters"):
        found(theirs(), filters=Filters(status="Действует"))
    with pytest.raises(Refused, match="only acts"):
        found(theirs(), by="article")
    assert endpoint.requests == []


def test_the_host_is_checked_at_saving_and_again_at_each_call(theirs, endpoint, settings):
    version = theirs()
    with serving() as other, pytest.raises(Refused, match="not an allowed host"):
        theirs(address=other.url)
    settings.SEARCH_HOSTS_WITH_SECRETS = ""
    with pytest.raises(SearchFailed, match="not an allowed host"):
        found(version)
    assert other.requests == endpoint.requests == []


def test_it_fills_pools_is_current_and_gets_the_baseline_with_no_secret_stored(
    team, theirs, endpoint, settings
):
    settings.SEARCH_HOSTS_WITH_SECRETS += "?header=X-Key:hunter2"
    endpoint.answer = fragments_of("only-theirs", "only-theirs", "9-1", "007")
    systems.make_current(team.engineer, theirs().system)
    with jobs.inline():
        laws = approved(team)
        release = team.freeze(laws)
    run = baselines.of(release)
    assert laws.queries.filter(candidates__code="only-theirs").count() == 2
    assert run.report()["system"]["kind"] == "http"
    assert [query["measures"]["RR@10"] for query in run.report()["queries"]] == pytest.approx([1 / 2, 1 / 3])
    assert {request.headers["X-Key"] for request in endpoint.requests} == {"hunter2"}
    stored = [list(model.objects.values()) for model in (AuditEvent, Job, SystemVersion)]
    assert "hunter2" not in f"{stored} {run.report()}"


def test_a_failing_endpoint_fails_its_pool_job(team, theirs, endpoint):
    theirs()
    endpoint.answer = lambda request: Raw(status=502)
    with jobs.inline():
        team.lock(team.new_set().slots.get(language="ru"))
    assert Job.objects.get(state="failed").error == "The team's search failed: HTTP 502."


def test_the_button_shows_sample_hits_or_the_cause_and_saves_nothing(team, endpoint):
    endpoint.answer = fragments_of("9-1", "only-theirs")
    page = Browser(team.engineer).open("/new-system/http/")
    page = page.press("Test the connection", name="theirs", address=endpoint.url)
    assert "It answers." in page.text
    assert page.text.index("101") < page.text.index("Missing from the index only-theirs")
    endpoint.answer = lambda request: Raw(status=401)
    page = page.press("Test the connection")
    assert page.status == 503
    assert "HTTP 401" in page.text
    assert not SystemVersion.objects.filter(kind="http").exists()


def test_a_template_saved_again_from_its_page_makes_no_new_version(people, theirs):
    theirs(template=json.dumps({"size": "%Size%", "query": "%SearchText%"}, indent=2))
    assert Browser(people.engineer).open("/systems/theirs/").press("Save").url == "/systems/"
    assert systems.named("theirs").number == 1


@pytest.mark.parametrize("kind", ["http", "opensearch"])
def test_an_address_with_a_secret_is_refused_and_not_shown_again(people, endpoint, kind):
    page = Browser(people.engineer).open(f"/new-system/{kind}/")
    for address in (endpoint.url.replace("://", "://reader:hunter2@"), f"{endpoint.url}?key=hunter2"):
        page = page.press("Save", name="theirs", address=address)
        assert "with no password" in page.text
        assert "hunter2" not in page.html
        assert page.form("Save")["address"] == endpoint.url
    assert not SystemVersion.objects.filter(kind=kind).exists()
