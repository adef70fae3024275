import re
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from search.neural import windows


def cut(text, room):
    tokens = [token.start() for token in re.finditer(r"\S{1,3}", text)]
    return tokens, windows.spans(text, tokens, room)


@settings(deadline=None)
@given(st.text("аб. \n", max_size=200), st.integers(2, 20))
def test_windows_cover_the_text_and_each_fits(text, room):
    tokens, spans = cut(text, room)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))
    assert all(before[1] == after[0] for before, after in pairwise(spans))
    assert max(sum(start <= token < end for token in tokens) for start, end in spans) <= room


def test_a_window_ends_with_a_paragraph_rather_than_with_a_later_sentence():
    text = "а б в г д\nе. ж з и к"
    assert [text[start:end].strip() for start, end in cut(text, 8)[1]] == ["а б в г д", "е. ж з и к"]
