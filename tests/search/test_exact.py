import pytest

from search.exact import tokens


@pytest.mark.parametrize(
    ("token", "spellings"),
    [
        ("14-3-1128", ["ТУ 14-3-1128", "по ту 14–3–1128."]),
        ("а7-2240", ["A7-2240", "а7-2240", "(А-7-2240)"]),
        ("№127", ["№ 127", "№127", "N 127", "No 127", "номер 127"]),
        ("16мм", ["16мм", "16 мм.", "16 mm", "16 миллиметров"]),
        ("1.5процент", ["1,5%", "1.5 процента", "1,5 пайызга"]),
        ("10000сом", ["10 000 сомов", "10000 сом"]),
        ("21-1", ["21¹", "21-1-берене"]),
        ("2021-05-08", ["8 мая 2021 года", "«08» мая 2021 г.", "2021-жылдын 8-майындагы", "8-май 2021"]),
        ("2021-10-28", ["28.10.2021", "28/10/2021г.", "2021-10-28", "2021-ж. 28-октябрда"]),
    ],
)
def test_every_spelling_gives_the_same_token(token, spellings):
    assert {spelling: token in tokens(spelling) for spelling in spellings} == dict.fromkeys(spellings, True)


def test_a_plain_number_or_an_impossible_date_gives_none():
    assert tokens("1) статья 25 может, 31 февраля 2021 года") == []
