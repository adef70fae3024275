import json

import pytest

from search.cutting import cut
from search.sources import word_html


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<meta charset=windows-1251><p>Один<p>Д<b>в</b>а\r\n и&nbsp;три", "Один\nДва и три"),
        ("<p>Статья 21<sup><span>1</span>0</sup>. Срок", "Статья 21¹⁰. Срок"),
        ("<p>21<span style='vertical-align: super'>1</span>, 5<sup>-2</sup>", "21¹, 5-2"),
        ("<p>&laquo;&#1040;&raquo; &lt;b&gt; &amp;amp;", "«А» <b> &amp;"),
        ("<title>Т</title><style>p{}</style><p>А<!-- б --><script>в()</script><![if x]>Г<![endif]>", "АГ"),
        ("<p>А<span style='display:none'>б</span><del>в</del><ins>г</ins>", "Аг"),
        ("<p>Жаӊы ѳмүр, Ɵзгɵ ке&shy;лишим", "Жаңы өмүр, Өзгө келишим"),
        ("<p>Статья 1. Срок<br>аренды<br>Текст:<br>а) пункт", "Статья 1. Срок аренды\nТекст:\nа) пункт"),
        ("<pre>Статья 1.\nТекст.</pre>", "Статья 1.\nТекст."),
        ("<table><tr><th>Вид<td><p>За<p>год<tr><td>&nbsp;<td>5</table>После", "Вид | За год\n5\nПосле"),
        ("<table><tr><td>Меню<td><p>Статья 1.<p>Текст.</table>", "Меню\nСтатья 1.\nТекст."),
        ("<nav>Меню</nav><div class=WordSection1>А</div><div class=WordSection2>Б</div>Сайт", "А\nБ"),
        ("<div class=WordSection1>А<div class=WordSection1>Б</div></div>", "А\nБ"),
        pytest.param("<span>" * 3000 + "А", "А", id="deep"),
    ],
)
def test_html_reads_as_the_plain_text_that_a_browser_shows(html, text):
    assert word_html.text(html) == text


def test_the_recorded_code_has_every_article_once(shared_data):
    reply = json.loads((shared_data / "cbd-api/GetEdition-52160-ru.json").read_bytes())
    text = word_html.text(reply["contentRu"])
    numbers = [piece.article for piece in cut(text) if piece.article]
    assert [number for number in numbers if number.isdigit()] == [str(n) for n in range(1, 415)]
    assert {"131-1", *(f"233-{n}" for n in range(1, 20))} <= set(numbers)
    assert len(numbers) == len(set(numbers))
    assert "<" not in text
