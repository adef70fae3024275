import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refused
from evaluation.files.trec_files import read_qrels, read_run, require_match

QRELS = "ru-01 0 3-38 1\nru-01 0 закон#7 0\nky-01 0 007 2\n"
GRADES = {"ru-01": {"3-38": 1, "закон#7": 0}, "ky-01": {"007": 2}}
RUN = "ru-01 Q0 4 1 9.5 t\nru-01 Q0 закон#7 2 8 t\nru-01 Q0 3-38 3 -1e-3 t\nky-01 Q0 007 1 2 t\n"
RANKINGS = {"ru-01": ["4", "закон#7", "3-38"], "ky-01": ["007"]}
SAVED = {
    "plain": str.encode,
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "joined files": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(True)),
    "UTF-16": lambda text: text.encode("utf-16"),
    "windows-1251": lambda text: text.encode("cp1251"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "padded": lambda text: text.replace(" ", "  ").replace("\n", " \n ").encode(),
    "comments": lambda text: ("# 1 2 3 4 5\n# 1 6 7 8 5\n" + text.replace("\n", "\n\n # why\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "any order": lambda text: "".join(text.splitlines(True)[::-1]).encode(),
}
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def problems(read, text):
    with pytest.raises(Refused) as refusal:
        read(text.encode(), "file")
    return refusal.value.problems


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(save):
    assert read_qrels(save(QRELS), "file") == GRADES
    assert read_run(save(RUN), "file") == RANKINGS


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\nq1\ta\t1\n",
        "q1 a 1",
        "qid iter docno rel\nq1 0 a 1",
        "q1 0 a 1.0\nq1 Q0 a 1",
    ],
)
def test_beirs_columns_headers_float_grades_and_exact_repeats_are_read(text):
    assert read_qrels(text.encode(), "file") == {"q1": {"a": 1}}


def test_a_runs_header_and_what_follows_the_tag_are_ignored():
    assert read_run(b"qid Q0 docid rank score tag\nq Q0 a 1 2 my first run\n", "file") == {"q": ["a"]}


def test_scores_order_a_run_in_single_precision_and_ties_fall_by_code():
    scores = {"10": 1, "9": 1, "a": 1.00000001, "b": 1, "top": "inf", "last": "-inf"}
    text = "".join(f"q Q0 {code} {rank} {score} t\n" for rank, (code, score) in enumerate(scores.items()))
    assert read_run(text.encode(), "file") == {"q": ["top", "b", "a", "9", "10", "last"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("q Q0 d7 9 1 t", "Document 'd7' is repeated in query 'q': a duplicate of line 8"),
        ("q Q0 x 9 NaN t", "The score 'NaN' is not a number"),
        ("q Q0 x 9 1,5 t", "decimal point"),
        ('"q" "Q0" "x" "9" "1" "t"', "without quotes"),
        ("q Q0 x 9 1", "Expected `query Q0 document rank score tag`"),
        ("q Q0 x 9 t", "Expected `query Q0 document rank score tag`"),
        ("q Q0 law 57 9 1.5 t", "cannot hold a space"),
        ("q,Q0,x,9,1,t", "spaces or tabs"),
        ('{"q": {"x": 1}}', "JSON"),
        ("q 0 x 1", "looks like qrels"),
        ("qid Q0 docid rank score tag", "The score 'score' is not a number"),
    ],
)
def test_a_bad_line_deep_in_a_run_is_named_with_its_cause(line, cause):
    sound = [f"q Q0 d{n} {n} {-n} t" for n in range(6000)]
    [problem] = problems(read_run, "\n".join([*sound[:5000], line, *sound[5000:]]))
    assert problem.startswith("file, line 5001: ")
    assert cause in problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("q 0 a 1\nq 0 a 0", "line 2: Document 'a' already has the grade 1"),
        ("q 0 a 0.5", "line 1: The grade '0.5' is not a small whole number"),
        ("q 0 a 1e300", "line 1: The grade '1e300'"),
        ("q 0 a 1\nq 0 7", "line 2: Expected `query 0 document grade`"),
        ("q Q0 a 1 2.5 t", "looks like a run"),
        (
            "corpus-id query-id score\n7 1 1",
            "line 1: The grade 'score' is not a small whole number. Check the order",
        ),
        ("# nothing yet\n", "holds no judgments"),
    ],
)
def test_bad_qrels_are_refused_with_the_line_and_the_cause(text, cause):
    [problem] = problems(read_qrels, text)
    assert cause in problem


def test_an_empty_run_is_a_failure_and_not_a_zero():
    assert problems(read_run, "\n") == ["file: The file holds no results."]


def test_every_problem_is_listed_up_to_a_limit():
    assert len(problems(read_run, "q Q0 a 1 1 t\nq Q0 a 2 1 t\nq Q0 b 3 x t\n")) == 2
    assert problems(read_run, "q Q0 a 1 1 t\n" * 99)[20:] == ["file: There are more problems than these 20."]


def test_ids_that_match_nothing_are_refused_with_examples_of_both():
    require_match(["ru-01", "ru-02"], ["ru-02", "x"], "file")
    with pytest.raises(Refused, match=r"The run has '1', '2', '3' and 1 more; the judgments have 'ru-01'\."):
        require_match(["ru-01"], "4321", "file")


def outcome(text):
    try:
        return read_run(text.encode(), "file")
    except Refused as refusal:
        return refusal.problems


WORDS = st.sampled_from(
    ["q", "Q0", "t", "1", "2.5", "nan", "#", "ө", " ", "\t", "\n", "\r", "\xa0", "\x1c", ""]
)


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 71), WORDS), max_size=3))
def test_reading_in_blocks_gives_what_reading_by_lines_gives(changes):
    parts = [
        part
        for n in range(6)
        for part in ("q", " ", "Q0", " ", f"d{n}", " ", "1", " ", f"{n % 3}", " ", "t", "\n")
    ]
    for place, word in changes:
        parts[place] = word
    text = "".join(parts)
    assert outcome(text) == outcome(" " + text.replace("\n", "\n "))  # An indented line starts no block.


@SEEDED
@given(
    st.one_of(
        st.binary(),
        st.binary().map(b"\x1f\x8b".__add__),
        st.builds(
            str.encode, st.lists(WORDS).map(" ".join), st.sampled_from(["utf-8", "utf-16", "utf-16-be"])
        ),
        st.builds(
            lambda at, noise: RUN.encode()[:at] + noise + QRELS.encode()[at:], st.integers(0, 90), st.binary()
        ),
    )
)
def test_any_bytes_give_a_result_or_a_refusal(content):
    for read in read_qrels, read_run:
        with suppress(Refused):
            assert all(read(content, "file").values())
