"""Whatever a parser of ours is given, it gives a result or a refusal."""

import io
import json
import zipfile
from contextlib import suppress

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation import personal_data, verification
from core.errors import Refused
from search import citations, codes, cutting, dictionary, exact, jsonl, records
from search.sources import masthead, word, word_docx, word_html

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=250)
PIECES = [
    *"\n \t.,-/#№²¹\0\ud800٣",
    *("Статья ", "ст. ", "-берене", "Глава ", "ЗАКОН", "от ", " года", " мая ", "-жылдын ", "=>", "ч. "),
    *("0", "1", "29", "31.02.", "0202", "9999", "9" * 5000, "https://cbd.minjust.gov.kg/", "%ff", "@"),
    *("<p>", "</p>", "<sup>", "<table>", "<tr>", "<td>", "</table>", "<pre>", "<br>", "&#0;", "&#xD800;"),
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
VALUES = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | TEXT, st.lists, max_leaves=3)


def damaged(content):
    """The bytes with a few stretches replaced."""

    def apply(edits):
        changed = bytearray(content)
        for start, length, other in edits:
            changed[start : start + length] = other
        return bytes(changed)

    edit = st.tuples(st.integers(0, len(content)), st.integers(0, 4), st.binary(max_size=4))
    return st.lists(edit, min_size=1, max_size=3).map(apply)


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def small_docx():
    document, buffer = docx.Document(), io.BytesIO()
    document.add_paragraph("Статья 1. Текст")
    document.save(buffer)
    source = zipfile.ZipFile(buffer)
    return zipped(**{name: source.read(name) for name in source.namelist()})


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@SEEDED
@given(TEXT)
def test_any_text_is_read_as_a_query_an_act_a_page_a_code_and_a_dictionary(text):
    citations.read(text)
    exact.tokens(text)
    list(personal_data.find(text))
    assert all(0 < number <= len(text.splitlines()) for number in dictionary.bad_lines(text))
    assert set(masthead.read(text)) <= records.FIELDS
    assert all(len(piece.article) <= 40 for piece in cutting.cut(text))
    assert word.edition_text({"contentRu": text}) == word_html.text(text)
    with suppress(Refused):
        assert not codes.problem(codes.from_text(text))


@SEEDED
@given(st.dictionaries(st.sampled_from(sorted(records.FIELDS)), VALUES, max_size=3))
def test_any_corpus_record_is_storable_or_has_a_problem(fields):
    problems = []
    sound = {"document_code": "1", "language": "ru", "title": "", "text": "Текст"}
    line = jsonl.Line("here", sound | fields, problems)
    record = records.parse(line)
    assert line.sound == (not problems)
    if line.sound:
        assert b"\0" not in "".join([record.code, record.title, record.text, *record.aliases]).encode()


@SEEDED
@given(
    st.binary()
    | damaged(json.dumps({"document_code": "1", "text": "Текст"}, ensure_ascii=False).encode("utf-16"))
)
def test_any_bytes_are_records_or_have_a_problem(scratch, content):
    scratch.write_bytes(content)
    problems = []
    assert list(jsonl.read(scratch, problems)) or problems


@settings(SEEDED, max_examples=100)
@given(damaged(small_docx()))
def test_a_damaged_docx_is_refused_or_read_as_it_was(scratch, content):
    scratch.write_bytes(content)
    with suppress(Refused):
        assert word_docx.text(scratch) == "Статья 1. Текст"


@SEEDED
@given(damaged(zipped(**{"manifest.json": '{"format": 1, "set": "a", "files": {}}'})))
def test_no_damage_makes_a_bundle_of_what_is_none(content):
    with pytest.raises(Refused):
        verification.verify(content)
