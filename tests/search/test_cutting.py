import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.cutting import STRETCH, Piece, cut


def numbers(*lines):
    return [piece.article for piece in cut("\n".join(lines))]


def loses_nothing(text):
    kept = "".join(piece.section + piece.heading + piece.text for piece in cut(text))
    return "".join(kept.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("heading", "article"),
    [
        ("Статья 205-1. Кража", "205-1"),
        ("Статья 7", "7"),
        ("Статья 7 Кража", "7"),
        ("Статья 7.Кража", "7"),
        ("Статья 7.1. Кража", "7.1"),
        ("Статья 7. 18 лет", "7"),
        ("Статья З09-3. Кража", "309-3"),
        ("Статья 21¹. Кража", "21-1"),
        ("Статья 21<sup>1</sup>. Кража", "21-1"),
        ("205–1-берене. Уурулук", "205-1"),
        ("162- берене. Уурулук", "162"),
        ("361-берене1. Уурулук", "361-1"),
        ("11-статья. Уурулук", "11"),
        ("5-берене", "5"),
        ("Статья 342 настоящего Кодекса применяется", ""),
        ("Статья 5 Закона не применяется.", ""),
        ("5-беренеде каралган", ""),
    ],
)
def test_a_heading_gives_the_number_of_its_article(heading, article):
    assert numbers(heading, "Текст.") == [article]


def test_chapter_headings_go_with_the_article_after_them():
    text = "Преамбула.\nСтатья 1. Цели\nТекст.\nРАЗДЕЛ II\nСДЕЛКИ\nГлава 2. Форма\nСтатья 2\nРаз.\n\nДва."
    assert cut(text) == [
        Piece(text="Преамбула."),
        Piece("1", "", "Статья 1. Цели", "Текст."),
        Piece("2", "РАЗДЕЛ II\nСДЕЛКИ\nГлава 2. Форма", "Статья 2", "Раз.\n\nДва."),
    ]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("31 311 312 32 311", "31 31-1 31-2 32 311"),
        ("1 9 11 12", "1 9 11 12"),
        ("10 99 101 102", "10 99 101 102"),
        ("1 2 2 3", "1 2 2 3"),
    ],
)
def test_a_flattened_superscript_is_restored_only_where_the_sequence_shows_it(written, meant):
    assert numbers(*(f"Статья {number}.\nТекст." for number in written.split())) == meant.split()


def test_a_table_of_contents_holds_no_articles():
    contents = ["Статья 1. Цели", "Глава 2. Сроки", "Статья 2. Срок", "Статья 3. Итог"]
    body = ["Статья 1. Цели", "Раз.", "Статья 2. Срок", "Два.", "Статья 3. Итог", "Три."]
    assert numbers(*contents, "Преамбула.", *body) == ["", "1", "2", "3"]
    assert numbers(*body, *contents) == ["1", "2", "3"]
    assert numbers(*body, *body) == ["1", "2", "3"] * 2


def test_a_quoted_article_counts_only_where_it_fills_a_gap():
    assert numbers("Статья 1", "Изложить так:", "«Статья 40. Срок", "Год».", "Статья 2", "Всё.") == ["1", "2"]
    assert numbers("Статья 1", "Раз.", '"Статья 2. Срок', "Два.", "Статья 3", "Три.") == ["1", "2", "3"]


def test_text_without_articles_is_cut_at_paragraph_ends():
    pieces = cut("Пункт постановления о сроках.\n" * 1000)
    assert len(pieces) > 5
    assert all(piece.text.endswith(".") and len(piece.text) <= STRETCH for piece in pieces)


@pytest.mark.parametrize("word", ["слово ", "я"])
def test_one_endless_paragraph_is_cut_too(word):
    text = word * 20_000
    assert max(len(piece.text) for piece in cut(text)) <= 2 * STRETCH
    assert loses_nothing(text)


@given(
    st.lists(st.sampled_from(["Статья 1. А", "Статья 2", "11-берене", "Глава 1", "Текст.", ""]) | st.text())
)
def test_no_text_is_lost(lines):
    assert loses_nothing("\n".join(lines))


def test_real_acts_lose_no_text_and_hold_every_labelled_article(shared_data):
    found = set()
    with gzip.open(shared_data / "acts/acts.jsonl.gz") as file:
        for record in map(json.loads, file):
            assert loses_nothing(record["text"])
            found |= {f"{record['document_code']}#{piece.article}" for piece in cut(record["text"])}
    questions = map(json.loads, (shared_data / "acts/questions.jsonl").read_text().splitlines())
    assert {article for question in questions for article in question["relevant_articles"]} <= found
    assert "112309#2051" not in found
