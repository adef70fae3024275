import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from django.db import connection

from core.errors import Forbidden, Refused
from core.models import AuditEvent, Job, User
from search import aliases, corpus, indexing
from search.models import Alias, Corpus, Document, Edition, Fragment, LexicalIndex
from search.staging import BATCH_DOCUMENTS
from tests.search.corpora import act, load, load_files, write
from tests.store import reset, settle

pytestmark = pytest.mark.usefixtures("store")

OLD = act("1", "Статья 1. Срок\nГод.", edition="2020-01-01", status="Действует", number="7")
NEW = act("1", "Статья 1. Срок\nМесяц.", edition="2024-01-01", status="Утратил силу", aliases=["3-1"])


def everything():
    models = (Corpus, Document, Alias, Edition, Fragment, LexicalIndex, AuditEvent, Job)
    return [list(model.objects.order_by("pk").values()) for model in models]


def latest_text():
    return Fragment.objects.get(edition__is_latest=True).text


def refusal(*paths):
    before = everything()
    with pytest.raises(Refused) as refused:
        load_files(*paths)
    assert everything() == before
    return refused.value.problems


def test_importing_again_changes_nothing_at_all():
    records = [NEW, OLD, {**NEW, "text": "Исправлено."}, act("1", "Жыл.", "ky", status="Күчүндө")]
    assert load(records).editions == 4
    before = everything()
    summary = load(records)
    assert (summary.documents, summary.job) == (0, None)
    assert everything() == before


def test_an_older_file_neither_becomes_the_latest_nor_restores_its_status():
    load([NEW])
    summary = load([OLD])
    document = Document.objects.get()
    assert (latest_text(), document.status, document.number) == ("Месяц.", "Утратил силу", "7")
    assert summary.earlier_editions == 1


def test_a_changed_text_under_the_same_date_is_a_new_edition():
    load([OLD])
    cited = Fragment.objects.values().get()
    load([{**OLD, "text": "Два года."}])
    assert latest_text() == "Два года."
    assert Fragment.objects.values().get(pk=cited["id"]) == cited
    load([OLD])
    assert (latest_text(), Edition.objects.count()) == ("Год.", 2)


def test_a_record_that_leaves_out_a_requisite_does_not_erase_it():
    load([NEW])
    load([act("1", "Неделя.", edition="2025-01-01", status="", aliases=[])])
    assert Document.objects.get().status == "Утратил силу"
    assert aliases.resolve(["3-1", "1", "007", "a\x00"]) == {
        "3-1": "1",
        "1": "1",
        "007": "007",
        "a\x00": "a\x00",
    }


def test_the_fingerprint_depends_only_on_content():
    other = act("2", "Текст.")
    load([OLD, NEW, other])
    fingerprint = indexing.state().corpus_fingerprint
    reset()
    for record in (other, NEW, OLD):
        assert indexing.state().corpus_fingerprint != fingerprint
        load([record])
    assert indexing.state().corpus_fingerprint == fingerprint


def test_an_untidy_file_reads_as_the_clean_one(tmp_path):
    load([act("12", "Бир.\nАй.", "ky", adopted="2021-10-28", number="5", aliases=["34"])])
    untidy = act(12, "Бир.\r\nАи\u0306.", "KG", adopted="28.10.2021", number=5, aliases=[34, 12], url=None)
    untidy |= {"edition": "0001-01-01T00:00:00", "note": ""}
    path = tmp_path / "acts"
    path.write_bytes(gzip.compress(f"\ufeff\r\n{json.dumps(untidy)}\r\n\r\n".encode()))
    summary = load_files(path)
    assert (summary.documents, summary.unknown_fields) == (0, ["note"])
    assert Document.objects.get().adopted == date(2021, 10, 28)


def test_a_beir_corpus_has_its_language_detected():
    load(
        [
            {"_id": "a", "title": "", "text": "Работник имеет право на ежегодный отпуск."},
            {"_id": "b", "text": "Кызматкер жыл сайын өргүү алууга укуктуу."},
            {"_id": "c", "title": "", "text": ""},
        ]
    )
    assert dict(Edition.objects.values_list("document__code", "language")) == {
        "a": "ru",
        "b": "ky",
        "c": "und",
    }


def test_every_problem_is_listed_with_its_line_and_nothing_is_stored(tmp_path):
    load([NEW])
    faults = [
        (act("a b", "Текст."), "spaces"),
        (act("5", "Текст\x00"), "NUL"),
        (act("5", "Текст.", title="\ud800"), "surrogate"),
        (act("5", "Текст.", edition="2021-02-30"), "date"),
        (act("5", "Текст.", url="javascript:alert(1)"), "http"),
        (act("5", "Текст.", "русский"), "language"),
        (act("5", " "), "`text`"),
        (act(5.5, "Текст."), "string"),
        (act("5", "Жайыт ?ч?н т?л?м.", "ky"), "Kyrgyz letters"),
        (act("5", "Текст.", aliases="3-5"), "list"),
        (act("5", "Текст.", aliases=["good"]), "a document's code at"),
        ([], "object"),
        (act("6", "Текст.", aliases=["1"]), "a document's code in the store"),
        (act("3-1", "Текст."), "an alias of 1 in the store"),
    ]
    path = write(tmp_path / "acts.jsonl", [act("good", "Текст."), *(record for record, _ in faults)])
    for number, (problem, (_, cause)) in enumerate(zip(refusal(path), faults, strict=True), 2):
        assert problem.startswith(f"{path}:{number}: ")
        assert cause in problem


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(json.dumps(OLD).encode() + b"\n", mtime=0)[:-4], "cut off"),
        (json.dumps(OLD, ensure_ascii=False).encode("cp1251"), "not UTF-8"),
        (b'{"document_code": ', "not JSON"),
        (b"[" * 100_000, "too deeply"),
        (json.dumps(OLD).encode("utf-16")[:-1], "cut off"),
        (gzip.compress(b" " * 21_000_000), "up to 20,000,000 characters"),
        (gzip.compress((b" " * 999 + b"\n") * 21_000), "over 200 times its size"),
        (b"\n", "no records"),
        (json.dumps([OLD, NEW], indent=2).encode("utf-8-sig"), "one JSON array"),
        (json.dumps(OLD, indent=2).encode(), "indented"),
        (b"PK\x03\x04\xff\n\xfe\n", "ZIP archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_unreadable_file_stops_the_whole_import(tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    bad, missing = refusal(write(tmp_path / "good", [NEW]), tmp_path / "bad", tmp_path / "missing")
    assert cause in bad
    assert "No such file" in missing


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_as_windows_saves_it_is_the_same_corpus(tmp_path, encoding, pack):
    load([act("12345", "1-берене. Жайыт үчүн төлөм", "ky"), NEW])
    lines = [
        json.dumps(each, ensure_ascii=False)
        for each in (act(12345.0, "1-берене. Жайыт үчүн төлөм", "KG"), NEW)
    ]
    (tmp_path / "acts").write_bytes(pack(("\r\n" + "\r\n\r\n".join(lines)).encode(encoding)))
    summary = load_files(tmp_path / "acts")
    assert (summary.records, summary.documents) == (2, 0)


def test_a_file_that_is_no_corpus_is_not_listed_line_by_line_to_its_end(tmp_path):
    (tmp_path / "table").write_text("a;b\n" * 100_000)
    *listed, last = refusal(tmp_path / "table")
    assert (len(listed), "was not read" in last) == (200, True)


def test_progress_is_not_reported_for_every_line(tmp_path):
    reports = []
    path = write(tmp_path / "acts", [act("1", "Текст.")] * 500)
    corpus.import_files(None, [path], lambda done, total: reports.append(done))
    assert (len(reports), reports[-1]) == (len(set(reports)), corpus.STEPS)


def test_an_interrupted_import_leaves_the_index_incomplete_until_it_is_run_again(tmp_path):
    path = write(tmp_path / "acts", [act(f"d{n}", "Текст.") for n in range(BATCH_DOCUMENTS + 1)])

    def interrupt(done, total):
        if Document.objects.exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.import_files(None, [path], interrupt)
    indexing.request_rebuild(None)
    settle()
    assert (indexing.state().documents, indexing.state().complete) == (BATCH_DOCUMENTS, False)
    load_files(path)
    assert (indexing.state().documents, indexing.state().complete) == (BATCH_DOCUMENTS + 1, True)


def test_imports_that_run_at_once_store_each_act_once():
    def run(start):
        try:
            return load([act(f"d{n}", "Текст.") for n in range(start, start + 300)]).documents
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(run, [0, 0, 100])) == 400
    assert Edition.objects.count() == indexing.state().documents == 400
    assert indexing.state().complete


def test_an_import_is_for_engineers_and_is_audited(tmp_path):
    path = write(tmp_path / "acts", [NEW])
    with pytest.raises(Forbidden):
        corpus.import_files(User.objects.create(username="annotator", is_annotator=True), [path])
    engineer = User.objects.create(username="engineer", is_engineer=True)
    corpus.import_files(engineer, [path])
    event = AuditEvent.objects.get(action="corpus.imported")
    assert (event.actor, json.loads(event.after)["documents"]) == (engineer, ["1"])
