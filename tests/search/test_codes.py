import pytest

from core.errors import Refused
from search import codes


@pytest.mark.parametrize("code", ["007", "a.pdf", "3-38", "Акт/12", "x" * 100])
def test_a_code_is_kept_verbatim(code):
    assert codes.problem(code) is None
    assert codes.from_text(f" {code}\n") == code


@pytest.mark.parametrize("code", ["", "a b", "a\tb", "a\u00a0b", "a\x00", "a\u200b", "\ud800", "x" * 101])
def test_what_a_trec_file_cannot_carry_is_no_code(code):
    assert codes.problem(code)


@pytest.mark.parametrize(
    "link",
    [
        "https://cbd.minjust.gov.kg/3-38",
        "cbd.minjust.gov.kg/3-38/",
        "https://cbd.minjust.gov.kg/3-38/edition/52160/kg#st_5",
        "http://cbd.minjust.gov.kg/act/view/ru-ru/3-38?cl=ky-kg",
    ],
)
def test_a_link_to_an_act_gives_its_code(link):
    assert codes.from_text(link) == "3-38"


@pytest.mark.parametrize(
    "text", ["https://example.org/4", "https://cbd.minjust.gov.kg/", "cbd.minjust.gov.kg/a%20b", "два слова"]
)
def test_other_text_is_refused(text):
    with pytest.raises(Refused):
        codes.from_text(text)
