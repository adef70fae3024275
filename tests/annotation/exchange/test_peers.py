"""Other tools' files: written, read, and read back."""

import csv
import io
import json
import zipfile

import ir_measures
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotation.exchange.exports import FORMATS, WRITERS
from tests.annotation.exchange.samples import KY, RU, faults, opened, read, released

RELEASE = released(
    ("ru-01", RU, "Срок отпуска", ["3-38", "007"], ["9"]), ("ky-01", KY, "Мөөнөт", ["a,b"], [])
)
SETS = {name: list(files) for name, files in FORMATS.items() if name != "quepid"} | {
    "quepid's book": ["quepid-book.json"],
    "quepid's tables": ["quepid-ratings.csv", "quepid-needs.csv"],
}
AWKWARD = [
    '=1+1 "а", б',
    "'-5 шт",
    "@a\tb",
    "<r>a</r>",
    "a &amp; <title> b",
    "Topic: a",
    "a\r\nb\rc",
    "_x0041_",
]


def exported(release, names):
    return [(name, WRITERS[name](release)) for name in names]


@pytest.mark.parametrize("peer", SETS)
def test_export_then_import_gives_the_same_labels_whichever_file_comes_first(peer):
    for names in (SETS[peer], SETS[peer][::-1]):
        assert read(*exported(RELEASE, names)) == [("ru", RU, ["3-38", "007"]), ("ky", KY, ["a,b"])]
    first = opened(*exported(RELEASE, SETS[peer]), threshold=0).records[0]
    assert first.relevant_document_codes == ["3-38", "007", "9"]
    assert first.need == ("" if peer == "workbench" else "Срок отпуска")
    assert first.id == ("" if peer in ("workbench", "quepid's tables") else "ru-01")


@pytest.mark.parametrize("peer", SETS)
@settings(max_examples=6, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("аб ө\"',;|\t\n\r=+-@<>&#\\\u2028", max_size=12), min_size=1, max_size=20))
@example(AWKWARD)
def test_export_then_import_gives_the_very_same_texts(peer, texts):
    wordings = [f"{text} {number}".strip() for number, text in enumerate(texts)]
    if texts == AWKWARD:
        wordings = AWKWARD
    release = released(*((f"ru-{n:02}", text, text, ["4"], []) for n, text in enumerate(wordings, 1)))
    file = opened(*exported(release, SETS[peer]), language="ru")
    assert (file.faults, [record.query for record in file.records]) == ([], wordings)
    assert peer == "workbench" or [record.need for record in file.records] == wordings


def test_no_text_becomes_a_formula():
    release = released(("ru-01", "=HYPERLINK(1)", "+1", ["@4"], ["-5"]))
    for name in ("quepid-ratings.csv", "quepid-needs.csv"):
        cells = [cell for row in csv.reader(io.StringIO(WRITERS[name](release).decode())) for cell in row]
        assert not [cell for cell in cells if cell[0] in "=+-@"]
    book = zipfile.ZipFile(io.BytesIO(WRITERS["labels.xlsx"](release)))
    for number in (1, 2):
        sheet = book.read(f"xl/worksheets/sheet{number}.xml").decode()
        assert (sheet.count("<c "), "<f>" in sheet) == (sheet.count('t="s"'), False)


def test_a_workbook_holds_no_time_but_that_of_the_freeze():
    book = zipfile.ZipFile(io.BytesIO(WRITERS["labels.xlsx"](RELEASE)))
    assert {member.date_time[0] for member in book.infolist()} == {1980}
    assert book.read("docProps/core.xml").count(b"2026-03-01T10:00:00Z") == 2


def test_each_peer_gets_the_shape_that_it_documents():
    text = {name: write(RELEASE).decode() for name, write in WRITERS.items() if name != "labels.xlsx"}
    qrels = [
        (qrel.query_id, qrel.doc_id, qrel.relevance)
        for qrel in ir_measures.read_trec_qrels(text["trec-qrels.txt"])
    ]
    assert qrels == [("ru-01", "3-38", 1), ("ru-01", "007", 1), ("ru-01", "9", 0), ("ky-01", "a,b", 1)]
    assert text["beir-qrels.tsv"].startswith("query-id\tcorpus-id\tscore\nru-01\t3-38\t1\n")
    assert list(json.loads(text["beir-queries.jsonl"].split("\n")[0])) == ["_id", "text", "metadata"]
    assert text["quepid-ratings.csv"].startswith(f'query,docid,rating\n"{RU}",3-38,1\n')
    assert text["quepid-needs.csv"].startswith("query,information_need\n")
    assert json.loads(text["workbench-queries.json"])["querySetQueries"][1] == {"queryText": KY}
    judgments = json.loads(text["workbench-judgments.json"])
    assert judgments["type"] == "IMPORT_JUDGMENT"
    assert judgments["judgmentRatings"][1] == {"query": KY, "ratings": [{"docId": "a,b", "rating": "1.0"}]}


@pytest.mark.parametrize(
    "topics",
    [
        f"701\t{RU}\n",
        f'{{"_id": 701, "text": "{RU}", "metadata": {{}}}}',
        f"<top>\r\n<num> Number: 701 </num>\r\n<title>\r\n{RU.replace(', ', ',' + chr(10))}\r\n</top>",
    ],
)
@pytest.mark.parametrize(
    "labels",
    [
        "# judged twice\n701 0 b 1\n701  Q0\ta 3\n\n701 0 c 2\n701 0 d -1\n701 0 a 0\n",
        "any\theader\there\n701\tb\t1\n701\ta\t3\n701\tc\t2\n",
    ],
)
def test_the_threshold_says_which_grades_are_relevant(topics, labels):
    files = [("topics", topics), ("qrels", labels)]
    assert read(*files) == [("ru", RU, ["b", "a", "c"])]
    assert read(*files, threshold=2) == [("ru", RU, ["a", "c"])]


def test_a_tab_separated_topic_may_open_with_a_quote():
    assert read(("topics.tsv", '1\t"О воде" закон\n'), language="ru") == [("ru", '"О воде" закон', [])]


def test_unrated_documents_are_no_labels_and_are_counted():
    table = f'query,doc_id,rating\n"{RU}",1,\n"{RU}",2,2.0\n"{RU}",3,0.5\n{KY},,\n'
    assert read(table) == [("ru", RU, ["2"]), ("ky", KY, [])]
    assert opened(table).notes == ["Labels left out as unrated or rated below 1: 2."]
    judged = [
        [],
        [{"rating": 3, "unrateable": True}],
        [{"rating": 0}, {"rating": 2.0, "user_email": "a@b.kg"}],
    ]
    pairs = [{"query_text": RU, "doc_id": n, "judgements": given} for n, given in enumerate(judged)]
    assert read(json.dumps({"query_doc_pairs": pairs})) == [("ru", RU, ["2"])]


GUIDE = json.dumps(
    [{"id": "ky-01", "language": "ky", "query": KY, "relevant_document_codes": [12345.0]}], ensure_ascii=False
)


def test_the_guides_file_gets_the_same_care():
    assert read(GUIDE.encode("utf-16")) == [("ky", KY, ["12345"])]
    [fault] = faults(GUIDE.encode("cp1251", "replace"))
    assert fault.startswith("record 1 (ky-01): Kyrgyz letters")
    assert faults(GUIDE.replace("12345.0", "77, 77")) == ["record 1 (ky-01): the code № 2 is repeated."]


def test_a_code_that_became_too_long_a_number_is_refused_and_not_rounded():
    pairs = [{"query_text": RU, "doc_id": 1.2345678901234568e20, "judgements": [{"rating": 1}]}]
    assert "“doc_id” is missing or is not a text" in faults(json.dumps({"query_doc_pairs": pairs}))[0]


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (["1 0 a 1\n1 0 b 1\n"], "row 1: No file gives the wording"),
        (["1 Q0 a 1 2.5 bm25\n"], "This is a run"),
        (['{"_id": "4", "title": "Кодекс", "text": "Статья 1"}'], "This is a corpus"),
        ([f"1\t{RU}", "1 0 a 1\n1 0 b 1\n1 0 c\n"], "row 3: A line of qrels has four fields"),
        ([f"1\t{RU}\n1\t{KY}", "1 0 a 1\n"], "Several queries have this id"),
        (["<top>\n<num> 1\n<title> отпуск"], "row 1: This topic lacks"),
        (['{"querySetQueries": [{"text": "отпуск"}]}'], "querySetQueries[0]: “queryText” is missing"),
        (['{"judgmentRatings": {"отпуск": []}}'], "must be a list of objects"),
        (['{"query_doc_pairs": ['], "list.csv: This is not valid JSON"),
        ([GUIDE, KY], "Import it by itself"),
    ],
)
def test_a_wrong_or_broken_file_is_named_for_what_it_is(files, fault):
    [found] = faults(*files)
    assert fault in found
