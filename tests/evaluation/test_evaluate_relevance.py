import json
import os

import pytest

from search import systems
from search.models import Corpus
from tests.evaluation.evaluator import evaluate
from tests.store import drop_indexes
from tests.team import WORDINGS

ONE_EACH = ("--quota", "ru=1,ky=1")


def record(slot, query, codes):
    return {"id": slot, "language": slot[:2], "query": query, "relevant_document_codes": codes}


def full_set():
    slots = [f"{language}-{n:02}" for language in ("ru", "ky") for n in range(1, 26)]
    return [record(slot, f"запрос {slot}", ["101"]) for slot in slots]


@pytest.fixture
def file(tmp_path):
    records = [
        record("ru-01", WORDINGS["ru"], ["9-1", "a.pdf", "0404"]),
        record("ky-01", WORDINGS["ky"], ["007"]),
    ]
    (tmp_path / "set.json").write_text(json.dumps(records))
    return tmp_path / "set.json"


def refusal(result):
    assert result.returncode
    assert result.stdout == ""
    assert "Traceback" not in result.stderr
    return result.stderr


def test_it_prints_only_utf8_json_and_reports_missing_codes_as_misses(team, file):
    result = evaluate(file, *ONE_EACH, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    report = json.loads(result.stdout)
    assert result.returncode == 0
    assert WORDINGS["ky"] in result.stdout
    assert report["by_language"] == {"ru": {"R@10": 1 / 3, "RR@10": 1}, "ky": {"R@10": 1, "RR@10": 1}}
    assert [query["relevant"] for query in report["queries"]] == [["0404", "101", "a.pdf"], ["007"]]
    assert report["missing_codes"] == ["0404"]
    assert result.stderr == "ru-01: the corpus has no document '0404', so it counts as a miss.\n"


def test_it_searches_the_named_system_and_refuses_an_unknown_one(team, file):
    systems.save(None, "titles", "lexical", {"title": 1, "heading": 0, "text": 0})
    report = json.loads(evaluate(file, *ONE_EACH, "--system", "titles").stdout)
    assert (report["system"]["name"], report["overall"]) == ("titles", {"R@10": 0, "RR@10": 0})
    assert "lexical, titles" in refusal(evaluate(file, *ONE_EACH, "--system", "none"))


def test_it_names_every_structural_fault_at_once_even_with_no_store(installation, tmp_path):
    records = full_set()[:-1]
    records[0]["id"] = "ru-1"
    records[1]["query"] = " "
    records[3]["query"] = records[2]["query"].upper()
    records[4]["relevant_document_codes"] = []
    records[5]["relevant_document_codes"] = ["4", "4"]
    records[6]["note"] = ""
    records[7]["language"] = "ky"
    records[9]["id"] = "ru-09"
    (tmp_path / "set.json").write_text("// черновик\n" + json.dumps(records))
    assert refusal(evaluate(tmp_path / "set.json", env=installation.env)).splitlines() == [
        "line 1: a comment, which JSON does not allow.",
        "record 1: the id 'ru-1' is not of the form ru-01.",
        "record 6 (ru-06): the code '4' is repeated.",
        "record 7 (ru-07): extra field 'note'.",
        "record 8 (ru-08): the language 'ky' contradicts the id.",
        "record 4 (ru-04): the query is repeated from record 3 (ru-03).",
        "record 10 (ru-09): the id is repeated from record 9.",
        "count: there are 49 records, and there must be 50.",
        "quota: there are 24 records in ru, and there must be 25.",
        "id: no record has the id ru-01, ru-10, ky-25.",
        "record 2 (ru-02): the query is empty.",
        "record 5 (ru-05): there are no codes in relevant_document_codes.",
    ]


def test_a_sound_file_needs_a_migrated_store(installation, tmp_path):
    (tmp_path / "set.json").write_text(json.dumps(full_set()))
    assert "taraza migrate" in refusal(evaluate(tmp_path / "set.json", env=installation.env))


def test_a_store_with_no_corpus_gives_no_figures(store, file):
    assert "taraza import_corpus" in refusal(evaluate(file, *ONE_EACH))


def test_an_incomplete_or_lost_index_gives_no_figures(team, file):
    Corpus.objects.update(importing=True)
    assert "does not hold the whole corpus" in refusal(evaluate(file, *ONE_EACH))
    Corpus.objects.update(importing=False)
    drop_indexes()
    assert "The search for ru-01 failed" in refusal(evaluate(file, *ONE_EACH))


@pytest.mark.parametrize("quota", ["ru", "ru=1,ru=1", "ru=0", "ru=99999999999"])
def test_a_quota_that_makes_no_sense_is_refused(file, quota):
    assert "--quota" in refusal(evaluate(file, "--quota", quota))


def test_a_file_that_is_not_there_is_named(tmp_path):
    assert "none.json: No such file" in refusal(evaluate(tmp_path / "none.json"))
