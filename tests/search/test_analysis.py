import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.analysis import normalise, spans, tokens
from search.vocabulary import Collector

TEXTS = st.text(st.characters() | st.sampled_from("абвөүңёй 012a¹-\u00ad\u0301№"))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Приём  НА\u00a0работу\n", "прием на работу"),
        ("Өлкөнүн жаңы", "олконун жаны"),
        ("ѳлкɵ жаӊы", "олко жаны"),
        ("за\u00adко\u0301н\u200b", "закон"),
        ("Нaлoг HA pаботу, Windows и SMSка", "налог ha работу, windows и smsка"),
        ("10 000 сомов", "10000 сомов"),
        ("205–1 и 21¹", "205-1 и 21-1"),
        (unicodedata.normalize("NFD", "мыйзам ёж"), "мыйзам еж"),
    ],
)
def test_texts_that_differ_only_in_typing_get_one_spelling(typed, plain):
    assert normalise(typed) == plain


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ru", "работник работника РАБОТНИКАМИ ра\u00adбо\u0301тник"),
        ("ky", "мыйзам мыйзамы мыйзамдын мыйзамдарына мыйзамдагы"),
        ("ky", "өргүү оргуу өргүүнүн өргүүгө"),
    ],
)
def test_forms_of_a_word_share_a_token(language, forms):
    found = tokens(forms, language)
    assert found == [found[0]] * len(forms.split())


def test_other_languages_are_not_stemmed():
    assert tokens("The Workers' rights", "en") == ["the", "workers", "rights"]


def test_stop_words_give_no_token():
    assert tokens("и в на", "ru") == tokens("жана үчүн менен", "ky") == []


def test_a_number_is_one_token_however_it_is_spaced_and_its_unit_another():
    assert tokens("1 000\u00a0000сом, 16мм", "ru") == tokens("1000000 сом, 16 мм", "ru")
    assert tokens("2021 100", "ru") == ["2021", "100"]


def test_spans_point_into_the_original_text():
    text = "Straße и ра\u00adботы"
    assert [text[start:end] for start, end, _ in spans(text, "ru")] == ["Straße", "ра\u00adботы"]


@given(TEXTS, st.sampled_from(["ru", "ky", "en"]))
def test_spans_hold_the_same_tokens_and_an_engine_cannot_split_one(text, language):
    found = tokens(text, language)
    assert [token for _, _, token in spans(text, language)] == found
    assert Collector(language).tokens(text) == found
    assert all(token.isalnum() for token in found)
