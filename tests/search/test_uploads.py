import gzip
import json

import pytest
from django.core.files.base import ContentFile

from core.errors import Forbidden
from search import indexing, uploads
from search.models import Document, UploadPart
from tests.search.corpora import act
from tests.store import settle

ACTS = "".join(
    json.dumps(act(str(n), f"Статья 1. Норма {n}\nТекст {n**9}.")) + "\n" for n in range(40)
).encode()


def test_a_file_in_many_parts_is_imported_indexed_and_then_dropped(people, monkeypatch):
    monkeypatch.setattr(uploads, "PART", 100)
    job = uploads.receive(people.engineer, ContentFile(gzip.compress(ACTS), "acts.jsonl.gz"))
    settle()
    job.refresh_from_db()
    assert (job.state, job.done) == ("done", job.total)
    assert (indexing.state().documents, indexing.state().complete) == (40, True)
    assert not UploadPart.objects.exists()


def test_a_faulty_file_changes_nothing_and_is_named_as_its_sender_knows_it(people):
    job = uploads.receive(people.admin, ContentFile(ACTS + b"{oops\n", "акты.jsonl"))
    settle()
    job.refresh_from_db()
    assert job.error.startswith("акты.jsonl:41: ")
    assert not Document.objects.exists()
    assert not UploadPart.objects.exists()


def test_an_annotator_uploads_nothing(people):
    with pytest.raises(Forbidden):
        uploads.receive(people.owner, ContentFile(ACTS, "acts.jsonl"))
