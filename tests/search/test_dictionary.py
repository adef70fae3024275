import pytest

from search.analysis import words
from search.dictionary import bad_lines, default, expand

TEXT = """# A comment
тачка => автомобиль
СИЗО => следственный изолятор
судиться => иск
долг => задолженность
дать в долг => заем, договор займа"""


def phrases(query):
    return [phrase for found in expand(TEXT, "ru", words(query)) for phrase in found.phrases]


def test_an_entry_is_triggered_by_any_form_and_the_longest_wins():
    assert phrases("дать в долг на тачку") == ["заем", "договор займа", "автомобиль"]


def test_another_word_with_the_same_stem_triggers_nothing():
    assert phrases("сизый судья") == []
    assert phrases("в сизо") == ["следственный изолятор"]


def test_every_bad_line_is_numbered():
    assert bad_lines("а => б\n\nслово\nа => \nа => б => в\nа,, б => в\nа б в г д е ж => з") == [3, 4, 5, 6, 7]


@pytest.mark.parametrize("language", ["ru", "ky"])
def test_the_default_is_valid_and_says_who_wrote_it(language):
    assert bad_lines(default(language)) == []
    assert default(language).startswith("# Model-written")
