import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import judging
from evaluation import baselines, runs
from evaluation.views import reports
from search.models import Fragment
from tests.team import fresh

HOSTILE = "срок отпуска <script>alert(1)</script> & {{ 7 }}"


def upload(browser, release, content, name="mine"):
    return browser.post(
        release.get_absolute_url(), upload="", name=name, file=SimpleUploadedFile("run.txt", content)
    )


def test_a_run_is_started_listed_and_compared(engineer, release):
    page = engineer.open(release).press("Start")
    assert "Systems tried on this release: 1." in page.text
    compared = page.press("Compare")
    assert "MRR@10 The same on every query 1.000 1.000 0.000" in compared.text


def test_an_upload_opens_its_run_with_the_worst_query_first(engineer, release):
    page = upload(engineer, release, "ru-01 Q0 101 1 2 x\r\nky-01 Q0 008 1 2 x\r\n".encode("utf-16"))
    assert "All (2) 0.500" in page.text
    assert re.search("ky-01 .* 007: Found by no retriever 0.00 0.00 1.00 ru-01", page.text)
    compared = engineer.open(
        f"{release.get_absolute_url()}compare/?run={release.runs.first().pk}&run={release.runs.last().pk}"
    )
    assert "MRR@10 Too few queries to tell 1.000 0.500 -0.500" in compared.text
    assert "0 / 1 / 1" in compared.text


def test_a_bad_upload_names_its_line_and_stores_nothing(engineer, release):
    page = upload(engineer, release, b"ru-01 Q0 101 1 2 x\nru-01 Q0 101 2 1 x\n")
    assert (page.status, "line 2" in page.text, release.runs.count()) == (400, True, 1)


@pytest.mark.parametrize(("tail", "status"), [("", 400), ("?run=x", 404), ("?run=99999999999999999999", 404)])
def test_a_comparison_of_nothing_is_refused(engineer, release, tail, status):
    assert engineer.open(f"{release.get_absolute_url()}compare/{tail}").status == status


@pytest.fixture
def missed(team):
    """A run that misses the cited article of a query whose wording looks like markup."""
    laws = team.new_set(quotas={"ru": 1})
    query = team.complete(team.lock(laws.slots.get(), HOSTILE))
    cited = Fragment.objects.get(edition__document__code="101", article="1")
    team.judge(team.owner, query, "101", "relevant", evidence_id=cited.pk)
    judging.submit(team.owner, query, fresh(query).revision)
    team.sign(team.agree(query))
    return runs.upload(None, team.freeze(laws), "mine", {"ru-01": [*map(str, range(200, 210)), "101"]})


def test_a_miss_shows_its_cause_and_the_cited_article_beside_the_other_ranking(engineer, missed):
    base = baselines.of(missed.release)
    page = engineer.open(f"{missed.release.get_absolute_url()}queries/ru-01/?run={base.pk}&run={missed.pk}")
    assert re.search(
        "101 Ranked below 10 final ranking 11 The cited article Статья 1.* 101 Relevant", page.text
    )
    assert "200 Unjudged" in page.text
    assert HOSTILE in page.text


def test_a_report_is_one_file_in_which_a_query_stays_text(missed):
    for html in (reports.of_run(missed), reports.of_comparison([baselines.of(missed.release), missed])):
        assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; {{ 7 }}" in html
        assert ("<svg" in html, ".chart" in html) == (True, True)
        assert not re.search(r"<script|<link|<form|href=|src=|url\(", html)
