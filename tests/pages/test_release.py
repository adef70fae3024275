import hashlib

from annotation import releases
from core import jobs
from core.models import Job
from search import indexing
from tests.store import drop_indexes
from tests.team import WORDINGS


def test_a_release_shows_its_baseline_and_every_download_works(engineer, release):
    page = engineer.open(release)
    assert "Baseline 1.000 1.000 1.000" in page.text
    assert all(wording in engineer.open(release.runs.get()).text for wording in WORDINGS.values())
    links = [href for href in page.attribute("href") if href.startswith("/api/v1/sets/")]
    downloads = [engineer.client.get(link) for link in links]
    assert [download.status_code for download in downloads] == [200] * len(links)
    assert len(links) > 6
    assert hashlib.sha256(downloads[0].content).hexdigest() in page.text


def test_a_correction_leaves_a_release_as_it_was_and_the_next_shows_the_change(
    team, superuser, approved, release
):
    before = superuser.open(release).text
    team.judge(team.owner, approved, "102", "relevant")
    team.sign(team.agree(approved))
    following = superuser.open("/sets/laws/releases/").press("Freeze")
    assert "Changes since v1 ru-01 102: Not relevant Relevant" in following.text
    assert superuser.open(release).text == before


def test_a_failed_baseline_shows_its_error_and_is_retried_from_the_page(team, engineer, ready):
    with jobs.inline(lambda done, total: drop_indexes()):
        release = releases.freeze(team.admin, ready, 1)
    page = engineer.open(release)
    assert "Retry once the search works" in page.text
    indexing.request_rebuild(None)
    retried = page.press("Retry")
    assert (retried.url, "All (2) 1.000" in retried.text) == (page.url, True)
    assert Job.objects.get(kind="baseline").state == "done"
