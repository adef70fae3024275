"""Small corpora for tests."""

import json
import tempfile
from pathlib import Path

from core import jobs
from search import corpus


def act(code, text, language="ru", **fields):
    return {"document_code": code, "language": language, "title": "Акт", "text": text, **fields}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def load_files(*paths):
    with jobs.inline():
        summary = corpus.import_files(None, paths)
    assert not (summary.job and summary.job.failed), summary.job.error
    return summary


def load(records):
    """Import and index these records, in this thread."""
    with tempfile.TemporaryDirectory() as folder:
        return load_files(write(Path(folder) / "acts.jsonl", records))
