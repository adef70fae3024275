import pytest

from benchmarks.stemming import f1
from search.analysis import tokens


@pytest.mark.parametrize(
    "forms",
    [
        "салык салыгы салыктарды салыгынын",
        "төлөө төлөйт төлөгөн төлөбөсө",
        "кызмат кызматы кызматтардын",
        "иш иши ишке иштердин",
        "адам адамдын адамга",
        "кодекс кодекси кодекстин кодексинин",
    ],
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len(set(tokens(forms, "ky"))) == 1


def test_an_ending_that_breaks_harmony_is_no_suffix():
    assert tokens("капитан министр", "ky") == ["капитан", "министр"]


def test_the_measure_counts_pairs_of_word_types(tmp_path):
    rows = ["form\tlemma", "сот\tсот", "Сот\tсот", "сотко\tсот", "судья\tсот", "2\tсот"]
    (tmp_path / "lemmas").write_text("\n".join(rows))
    assert f1(tmp_path / "lemmas") == 0.5


def test_the_stemmer_agrees_with_a_treebank(shared_data):
    assert f1(shared_data / "retrieval/ud-ky-lemmas/lemmas.tsv") >= 0.7
