"""A secret has leaked if any page or API reply changes when only the secret does."""

import re

import pytest

from annotation import judging
from annotation.models import Retrieval
from core import triggers
from core.models import AuditEvent
from tests.pages.browsing import Browser
from tests.pages.checks import routes
from tests.pages.test_access import pages
from tests.team import fresh


def everything_shown(browser, query):
    api = ["", "progress/", "slots/", "queries/", f"queries/{query.pk}/"]
    lists = [route for route, name in routes() if (name or "").endswith("_changelist")]
    urls = [
        *pages(query),
        *(f"/api/v1/sets/laws/{tail}" for tail in api),
        *(f"/candidates/{pk}/" for pk in query.candidates.values_list("pk", flat=True)),
        *(f"/sets/laws/history/?what={what}" for what in ("verdict.given", "dispute.opened")),
        *(f"/{route}" for route in lists),
        f"/admin/annotation/query/{query.pk}/change/",
    ]
    # The team's page gives each person's minutes, and the status page the disk's free space.
    timeless = [url for url in urls if not url.endswith(("/team/", "/status/"))]
    return {url: re.sub(r'value="\w{64}"', "", browser.open(url).html) for url in timeless}


@pytest.fixture
def blind_query(team):
    return team.submit(team.lock(team.new_set(blind=True).slots.first()))


def changed(before, after):
    return {url for url in before if before[url] != after[url]}


def test_first_verdicts_reach_no_one_who_may_review_blind_whatever_their_roles(team, blind_query):
    browsers = [Browser(each) for each in (team.reviewer, team.superuser, team.owner)]
    before = [everything_shown(browser, blind_query) for browser in browsers]
    known = AuditEvent.objects.latest("pk").pk
    team.judge_all(team.owner, blind_query, ["102", "103"])
    after = [everything_shown(browser, blind_query) for browser in browsers]
    reviewer, superuser, owner = map(changed, before, after, strict=True)
    assert (reviewer, superuser) == (set(), set())
    assert len(owner) >= 4  # The same comparison does see verdicts where they are shown.
    assert "verdict.given" not in browsers[1].open(f"/admin/core/auditevent/{known + 1}/change/").text


def test_a_blind_reviewers_verdicts_do_not_reach_the_owner(team, blind_query):
    owner = Browser(team.owner)
    team.judge_all(team.reviewer, blind_query, ["101"])
    before = everything_shown(owner, blind_query)
    team.judge_all(team.reviewer, blind_query, ["102"])
    assert changed(before, everything_shown(owner, blind_query)) == set()


def test_ranks_and_scores_of_a_pool_reach_nobody(team, completed):
    judging.submit(team.owner, completed, completed.revision)
    browsers = [Browser(each) for each in (team.owner, team.reviewer, team.superuser)]
    before = [everything_shown(browser, fresh(completed)) for browser in browsers]
    triggers.remove()
    try:
        for retrieval in Retrieval.objects.all():
            codes = reversed([hit["code"] for hit in retrieval.hits])
            retrieval.hits = [{"rank": n, "code": code, "score": 77.7 / n} for n, code in enumerate(codes, 1)]
            retrieval.save()
    finally:
        triggers.install()
    after = [everything_shown(browser, fresh(completed)) for browser in browsers]
    assert list(map(changed, before, after, strict=True)) == [set()] * 3
