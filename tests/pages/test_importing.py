import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.loader import render_to_string

from annotation.exchange.exports import WRITERS
from annotation.models import Query
from tests.pages.checks import nothing_changes
from tests.team import WORDINGS

TOPICS = f"1\t{WORDINGS['ru']} <b>\n2\t{WORDINGS['ky']}\n"
QRELS = "1 0 hidden-a 2\n1 0 hidden-b 1\n2 0 hidden-c 2\n"


def uploads(*contents):
    return [SimpleUploadedFile(f"{n}.txt", content.encode()) for n, content in enumerate(contents)]


def test_the_preview_stores_nothing_and_counts_the_codes_without_showing_them(admin, laws):
    with nothing_changes():
        page = admin.open("/sets/laws/import/").press("Preview", uploads=uploads(TOPICS, QRELS))
    assert f"ru-01 {WORDINGS['ru']} <b> 2 New draft" in page.text
    assert "hidden-" not in page.html


def test_no_refusal_shows_a_code_either(admin, laws):
    guide = '[{"id": "ru-01", "language": "ru", "query": "вода", "relevant_document_codes": %s}]'
    for content in (guide % '["hidden-a", "hidden-a", "hidden- b", ["hidden-c"]]', QRELS):
        with nothing_changes():
            page = admin.post("/sets/laws/import/", uploads=uploads(content), threshold=1, confirm="")
        assert (page.status, "Nothing was imported" in page.text) == (400, True)
        assert "hidden-" not in page.html


def test_an_upload_makes_a_set_and_sent_again_doubles_nothing(admin):
    for told in ("Drafts loaded: 2. There already: 0.", "Drafts loaded: 0. There already: 2."):
        page = admin.post("/import-set/", slug="new", uploads=uploads(QRELS, TOPICS), threshold=2, confirm="")
        assert (page.url, told in page.text) == ("/sets/new/", True)
    assert sorted(Query.objects.values_list("proposals", flat=True)) == [["hidden-a"], ["hidden-c"]]


def test_a_form_with_no_file_says_so(admin, laws):
    assert "Files: This field is required." in admin.open("/sets/laws/import/").press("Preview").text


def test_the_list_of_downloads_links_every_export(release):
    listed = render_to_string("annotation/_exports.html", {"release": release})
    assert set(re.findall(r'/releases/1/export/([^"]+)', listed)) == set(WRITERS)
