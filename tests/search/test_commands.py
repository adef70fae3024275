import json
import socket

import pytest
from django.core.management import call_command

from core.errors import Refused
from tests.search.corpora import act, load, write

pytestmark = pytest.mark.usefixtures("store")

ACTS = [act(code, "Статья 5. Отпуск\nТекст.") for code in ("007", "a.pdf")]


def test_the_corpus_is_searchable_when_the_import_returns(tmp_path, capsys):
    call_command("import_corpus", write(tmp_path / "acts", ACTS))
    output = capsys.readouterr()
    assert "Documents in the corpus: 2" in output.out
    assert "Vectors: skipped, since the neural extra is not installed or TARAZA_NEURAL is false" in output.out
    assert "Indexing" in output.err
    call_command("search", "отпуск", "--k", "1")
    _query, row = capsys.readouterr().out.splitlines()
    assert row.split()[:2] == ["1", "a.pdf"]


def test_an_import_whose_indexing_fails_is_an_error(tmp_path, settings):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        settings.OPENSEARCH_URL = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(Refused, match="indexing failed"):
            call_command("import_corpus", write(tmp_path / "acts", ACTS))


def test_a_trec_run_has_strictly_falling_scores_even_for_ties(tmp_path, capsys):
    load(ACTS)
    queries = write(
        tmp_path / "q", [{"id": 1, "query": "отпуск", "language": "RU"}, {"_id": "2", "text": "нет"}]
    )
    call_command("search", "--queries", queries, "--format", "trec", "--by", "article")
    assert capsys.readouterr().out == "1 Q0 a.pdf#5 1 2 lexical-v1\n1 Q0 007#5 2 1 lexical-v1\n"


def test_a_release_s_own_file_serves_as_the_queries(tmp_path, capsys):
    load(ACTS)
    records = [{"id": "ru-01", "language": "ru", "query": "отпуск", "relevant_document_codes": ["007"]}]
    (file := tmp_path / "relevance-set-v1.json").write_text(json.dumps(records, indent=2), "utf-8-sig")
    call_command("search", "--queries", file, "--format", "trec", "--k", "1")
    assert capsys.readouterr().out == "ru-01 Q0 a.pdf 1 1 lexical-v1\n"
    for content, cause in (
        ("[\n{", "not JSON"),
        ("[\n]", "no records"),
        ("[\n1]", "record 1: `id` is missing"),
    ):
        file.write_text(content)
        with pytest.raises(Refused, match=cause):
            call_command("search", "--queries", file)


def test_json_names_the_system_and_each_hit(capsys):
    load(ACTS)
    call_command("search", "отпуск", "--format", "json")
    printed = json.loads(capsys.readouterr().out)
    assert printed["system"]["name"] == "lexical"
    assert [hit["id"] for hit in printed["queries"][0]["hits"]] == ["a.pdf", "007"]


def test_every_problem_of_a_query_file_is_listed(tmp_path):
    records = [{"id": "a", "query": "раз"}, {"id": "a", "query": "два"}, {"id": "b c", "query": ""}]
    queries = write(tmp_path / "q", records)
    with pytest.raises(Refused) as refused:
        call_command("search", "--queries", queries)
    assert [problem.split(":")[1] for problem in refused.value.problems] == ["2", "3", "3"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["отпуск", "--system", "magic"], "Known systems: dense, hybrid, lexical"),
        (["отпуск", "--status", "Забыт"], "No act has the status"),
        (["отпуск", "--k", "0"], "from 1"),
        ([" "], "empty"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(arguments, cause):
    with pytest.raises(Refused, match=cause):
        call_command("search", *arguments)


def test_the_command_filters_by_requisites_typed_in_any_case(store, capsys):
    load(
        [
            act("1", "Срок отпуска.", type="Закон", adopted="2001-01-01"),
            act("2", "Срок отпуска.", type="Закон", adopted="2020-01-01"),
            act("3", "Срок отпуска.", type="Указ", adopted="2020-01-01"),
        ]
    )
    call_command("search", "отпуск", "--type", "закон", "--since", "2010-01-01", "--format", "json")
    assert [hit["id"] for hit in json.loads(capsys.readouterr().out)["queries"][0]["hits"]] == ["2"]
