import gzip
import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from core import admission, limits
from core.errors import Refused
from evaluation.files import trec_files
from tests.evaluation import releases
from tests.pages.browsing import Browser

MULTIPART = "multipart/form-data; boundary=b"


def announce(site, path, length, person=None):
    """Sends only the headers, so a server that waited for the body would never answer."""
    cookies = f"csrftoken={'t' * 32}"
    if person:
        cookies += f"; sessionid={Browser(person).client.session.session_key}"
    line = HTTPConnection(urlsplit(site).netloc, timeout=20)
    try:
        line.request(
            "POST", path, headers={"Content-Length": length, "Content-Type": MULTIPART, "Cookie": cookies}
        )
        reply = line.getresponse()
        return reply.status, reply.read().decode()
    finally:
        line.close()


def test_a_body_past_its_urls_limit_is_refused_before_it_is_read(people, site):
    for path, limit in [
        ("/accounts/login/", limits.FORM),
        ("/admin/core/user/add/", limits.FORM),
        ("/import-set/", limits.UPLOAD),
        ("/sets/laws/releases/1/", limits.UPLOAD),
        ("/corpus/upload/", limits.CORPUS_UPLOAD),
        ("/api/v1/sets/", limits.API_BODY),
    ]:
        status, text = announce(site, path, limit + 1, people.admin)
        assert (status, f"up to {limit >> 20} MiB" in text) == (413, True), path
    assert json.loads(text)["code"] == "too_large"


def test_nobody_who_may_not_upload_can_make_the_server_spool_a_corpus(people, site):
    assert announce(site, "/corpus/upload/", limits.CORPUS_UPLOAD)[0] == 302
    assert announce(site, "/corpus/upload/", limits.CORPUS_UPLOAD, people.owner)[0] == 403


def test_a_form_of_too_many_fields_files_or_letters_gets_a_clear_refusal(people):
    def status(**data):
        return Browser(people.admin).post("/import-set/", **data).status

    assert status(a=[""] * 2000) == status()
    assert status(a=[""] * (limits.FIELDS + 1)) == 413
    assert status(a=[SimpleUploadedFile("a", b"a") for _ in range(limits.FORM_FILES + 1)]) == 413
    assert status(a="a" * (limits.FORM + 1)) == 413


def test_a_run_sent_to_the_web_unpacks_to_less_than_a_commands(team):
    release = team.freeze(releases.approved(team))
    packed = gzip.compress(b" " * limits.MEGABYTE) * (limits.UPLOAD // limits.MEGABYTE + 1)

    def form():
        return {"name": "mine", "file": SimpleUploadedFile("run.gz", packed)}

    page = Browser(team.engineer).post(release.get_absolute_url(), upload="", **form())
    reply = releases.client_of(team.engineer, True).post(f"{releases.URL}runs/upload/", form())
    assert "more than 64 MB" in page.text
    assert "more than 64 MB" in reply.json()["detail"]


@pytest.mark.parametrize("piece", [b"\n", b"\r", b"ab "])
def test_a_small_sent_run_of_endless_lines_or_fields_is_refused_unparsed(piece):
    with pytest.raises(Refused, match="up to 500000 lines of 10000 bytes"):
        trec_files.read_sent_run(gzip.compress(piece * (limits.ROWS + 1)), "run.gz")


def test_the_search_command_refuses_an_endless_query(store, tmp_path):
    text, file = "я" * (limits.SEARCH_TEXT + 1), tmp_path / "queries.jsonl"
    file.write_text(json.dumps({"id": "1", "query": text}))
    for arguments in ([text], [f"--queries={file}"]):
        with pytest.raises(Refused, match="up to 20,000 characters"):
            call_command("search", *arguments)


def test_a_client_gets_its_burst_and_then_its_rate():
    pace = admission.Pace(rate=2, burst=3)
    assert [pace.wait("a", 10) for _ in range(5)] == [0, 0, 0, 0.5, 0.5]
    assert pace.wait("b", 10) == 0
    assert [pace.wait("a", 10.5) for _ in range(2)] == [0, 0.5]
    assert [pace.wait("a", 1000) for _ in range(4)] == [0, 0, 0, 0.5]


def test_a_flood_of_addresses_does_not_fill_the_memory():
    pace = admission.Pace(rate=2, burst=3)
    for number in range(admission.REMEMBERED + 10):
        pace.wait(str(number), 0)
    assert len(pace.paid_until) == admission.REMEMBERED


def test_past_the_rate_an_address_waits_at_no_cost_and_people_behind_it_go_on(people, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BURST", 2)
    monkeypatch.setattr(limits, "REQUESTS_A_SECOND", 0.001)
    client = Client()
    with CaptureQueriesContext(connection) as queries:
        replies = [client.get("/api/v1/sets/") for _ in range(3)]
    assert ([reply.status_code for reply in replies], len(queries)) == ([401, 401, 429], 0)
    assert (replies[2].json()["code"], int(replies[2]["Retry-After"]) > 0) == ("throttled", True)
    client.cookies["sessionid"] = "made-up-by-a-stranger"
    assert client.get("/accounts/login/").status_code == 429
    client.force_login(people.owner)
    assert [client.get("/guide/").status_code for _ in range(3)] == [200, 200, 429]
