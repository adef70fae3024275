"""The whole loop at the guide's size, on real acts."""

import hashlib
import io
import json
import os
import subprocess
import zipfile

import requests

from core import tokens
from tests.cli import TARAZA
from tests.evaluation.evaluator import evaluate
from tests.search.corpora import load_files


def taraza(*arguments, **variables):
    command = [*TARAZA, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True)


def test_the_evaluator_gives_the_stored_baseline_from_a_full_downloaded_set(
    people, site, shared_data, tmp_path
):
    load_files(shared_data / "acts" / "acts.jsonl.gz")
    questions = list(map(json.loads, (shared_data / "acts" / "questions.jsonl").read_bytes().splitlines()))
    laws = people.new_set(quotas={"ru": 25, "ky": 25})
    expected = []
    for slot in laws.slots.all():
        question = [q for q in questions if q["language"] == slot.language_id][slot.number - 1]
        codes = sorted({article.partition("#")[0] for article in question["relevant_articles"]})
        people.approve(slot, question["query"], codes)
        expected.append([slot.code, slot.language_id, question["query"], codes])
    release = people.freeze(laws)

    headers = {"Authorization": f"Bearer {tokens.create(None, people.engineer)}"}
    files = {}
    for name in ("", "relevance-set.json", "qrels.txt", "bundle.zip", "baseline.json"):
        response = requests.get(f"{site}/api/v1/sets/laws/releases/1/{name}", headers=headers, timeout=60)
        assert response.headers["ETag"] == f'"{hashlib.sha256(response.content).hexdigest()}"'
        files[name] = response.content
    assert hashlib.sha256(files["bundle.zip"]).hexdigest() == release.sha256
    assert [list(record.values()) for record in json.loads(files["relevance-set.json"])] == expected
    packed, listed = zipfile.ZipFile(io.BytesIO(files["bundle.zip"])), json.loads(files[""])["files"]
    assert packed.read("manifest.json") == files[""]
    for name, stored in (("relevance-set.json", "relevance-set-v1.json"), ("qrels.txt", "qrels.txt")):
        assert packed.read(stored) == files[name]
        assert listed[stored]["sha256"] == hashlib.sha256(files[name]).hexdigest()

    (tmp_path / "set.json").write_bytes(files["relevance-set.json"])
    evaluated, baseline = (
        json.loads(evaluate(tmp_path / "set.json").stdout),
        json.loads(files["baseline.json"]),
    )
    assert baseline["overall"]["Judged@10"] == 1  # The same system filled the pools.
    for key in ("system", "corpus_fingerprint", "index_fingerprint", "missing_codes", "recall_curves"):
        assert evaluated[key] == baseline[key]
    assert leading(evaluated) == leading(baseline)
    assert 0.5 < baseline["overall"]["RR@10"] < baseline["overall"]["R@10"]

    (tmp_path / "bundle.zip").write_bytes(files["bundle.zip"])
    verified = taraza("verify", tmp_path / "bundle.zip", PYTHONPROFILEIMPORTTIME="1")
    assert verified.stdout == f"OK: laws v1, 50 signed queries\nSHA-256: {release.sha256}\n"
    imported = {line.split("|")[-1].strip() for line in verified.stderr.splitlines()}
    assert "zipfile" in imported
    assert "django" not in imported
    assert "OK: set:laws" in taraza("verify_audit").stdout


def leading(report):
    """Every R@10 and RR@10, and what each query found and missed. The guide's file allows no more."""
    groups = [report["overall"], *report["by_language"].values(), *(q["measures"] for q in report["queries"])]
    found = [[q[key] for key in ("id", "query", "relevant", "ranking", "misses")] for q in report["queries"]]
    return [(figures["R@10"], figures["RR@10"]) for figures in groups], found
