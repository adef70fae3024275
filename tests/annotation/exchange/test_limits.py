"""Files that are too large, and bytes that are no file at all."""

import gzip
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation import guide_format
from annotation.exchange.exports import WRITERS
from core import limits
from core.errors import Refused
from tests.annotation.exchange.samples import KY, RU, faults, opened, released, xlsx

RELEASE = released(("ru-01", RU, "Срок", ["3-38"], ["9"]), ("ky-01", KY, "Мөөнөт", ["007"], []))
GUIDE = guide_format.write([guide_format.Record("ru-01", "ru", RU, ["4"])])
PIECES = [
    *'"\t\r\n,;|{}[]<>?#\\\0',
    "null",
    "1e999",
    "-1",
    "[]",
    "{}",
    "\\ud800",
    "/*",
    "query",
    "ө",
    "9" * 5000,
]
SEEDED = settings(derandomize=True, deadline=None, database=None)


def zeros_in_a_zip(size):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", bytes(size))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("limit", "value", "files", "said"),
    [
        ("QUERY_FILE", 2**20, lambda: ["a" * (2**20 + 1)], "more than 1 MB"),
        ("QUERY_FILE", 2**20, lambda: [gzip.compress(bytes(2**21))], "more than 1 MB"),
        ("UNPACKED_WORKBOOK", 2**20, lambda: [zeros_in_a_zip(2**21)], "more than 1 MB"),
        ("FILES", 2, lambda: [RU] * 3, "at most 2 files"),
        ("QUERIES", 1, lambda: [f"{RU}\n{KY}"], "at most 1 queries"),
        ("QUERIES", 1, lambda: ["[{}, {}]"], "at most 1 queries"),
        ("ROWS", 2, lambda: ["a\nb\nc\n"], "2 rows"),
        ("ROWS", 2, lambda: [xlsx([["a"], ["b"], ["c"]])], "2 rows"),
        ("ROWS", 2, lambda: ["query;codes\na;1 2 3"], "2 labels"),
        ("COLUMNS", 2, lambda: ["query,a,b"], "2 columns"),
        ("CELLS", 3, lambda: ["query,,,,"], "3 cells"),
        ("CELLS", 3, lambda: ["[[], 1, 2, 3]"], "3 values"),
        ("PROBLEMS", 2, lambda: ["query;codes\n" + ";4\n" * 9], "more problems"),
        ("PROBLEMS", 2, lambda: ["[" + "/**/" * 9], "more problems"),
    ],
)
def test_past_a_limit_comes_a_refusal_that_states_it(monkeypatch, limit, value, files, said):
    monkeypatch.setattr(limits, limit, value)
    assert said in faults(*files())[-1]


@pytest.mark.parametrize("depth", [limits.JSON_DEPTH + 1, 100_000])
@pytest.mark.parametrize("around", ["%s", '{"querySetQueries": %s}'])
def test_deep_json_is_refused(around, depth):
    assert "nested more than 32" in faults(around % ("[" * depth + "]" * depth))[0]


@pytest.mark.parametrize("far", [(1_048_575, 16_383), (5_000, 16_383)])
def test_a_small_workbook_with_a_far_cell_is_refused_and_does_not_end_this_process(far):
    assert "too large" in faults(xlsx({(0, 0): "query", far: "a"}))[0]


def damaged(originals):
    def splice(original, edits):
        for at, length, piece in edits:
            at %= len(original) + 1
            original = original[:at] + piece + original[at + length :]
        return original

    piece = st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=3)
    edits = st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 12), piece), min_size=1, max_size=4)
    return st.builds(splice, st.sampled_from(originals), edits)


def gives_records_or_a_refusal(name, content):
    with suppress(Refused):
        file = opened((name, content))
        assert file.records or file.faults or content.strip(b"[] \t\r\n") == b""
        assert guide_format.write(file.records)


@settings(SEEDED, max_examples=600)
@given(
    st.sampled_from(["a.csv", "a.txt", "a.json", "a.jsonl"]),
    damaged([GUIDE, *(write(RELEASE) for name, write in WRITERS.items() if name != "labels.xlsx")])
    | st.lists(st.sampled_from(PIECES)).map(lambda pieces: "".join(pieces).encode())
    | st.binary(),
)
def test_any_bytes_give_records_or_a_refusal(name, content):
    gives_records_or_a_refusal(name, content)


@settings(SEEDED, max_examples=15)
@given(damaged([WRITERS["labels.xlsx"](RELEASE), b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1024)]))
def test_a_damaged_workbook_gives_records_or_a_refusal(content):
    gives_records_or_a_refusal("a.xlsx", content)
