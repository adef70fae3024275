import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from core.errors import Refused
from search.remote import templates
from search.remote.templates import SIZE, TEXT


@given(st.text())
@example('"}}, "size": 0, "x": {{"\\')
@example(f"{TEXT} {SIZE}")
@example(SIZE)
def test_any_text_stays_one_string(text):
    template = json.dumps({"q": [TEXT, f"<{TEXT}>"], "n": SIZE, "page": f"0-{SIZE}"})
    assert templates.fill(template, text, 7) == {"q": [text, f"<{text}>"], "n": 7, "page": "0-7"}


@pytest.mark.parametrize(
    "query",
    [
        {"match": {"source": TEXT}},
        {"bool": {"should": [{"match_phrase": {"text": {"query": TEXT}}}, {"terms": {"code": [TEXT]}}]}},
        {"hybrid": {"queries": [{"multi_match": {"query": TEXT}}, {"neural": {"v": {"query_text": TEXT}}}]}},
        {"script_score": {"script": {"source": "params.q.length()", "params": {"q": TEXT}}}},
    ],
)
def test_clauses_that_take_plain_text_get_it_unchanged(query):
    written = json.dumps({"query": query})
    templates.check(written, opensearch=True)
    assert templates.fill(written, "a* OR b", 1) == json.loads(written.replace(TEXT, "a* OR b"))


@pytest.mark.parametrize("opensearch", [True, False])
@pytest.mark.parametrize(
    "query",
    [
        {"script": {"script": {"source": f"doc.code.value == '{TEXT}'"}}},
        {"script_score": {"script": TEXT}},
        {"regexp": {"term": {"value": TEXT}}},
        {"wrapper": {"query": TEXT}},
        {"query_string": {"query": "закон", "fields": [TEXT]}},
        {"match": {TEXT: "закон"}},
    ],
)
def test_a_template_in_which_the_text_could_act_is_refused(query, opensearch):
    with pytest.raises(Refused, match=r"At query\..* would not be plain data"):
        templates.check(json.dumps({"query": query}), opensearch=opensearch)


@pytest.mark.parametrize(
    "written",
    [f'{{"q": {TEXT}}}', f'["{TEXT}"]', '{"q": "закон"}', f'{{"q": "{TEXT}", "n": NaN}}', "[" * 9000],
)
def test_a_template_is_a_json_object_with_the_placeholder(written):
    with pytest.raises(Refused, match="JSON"):
        templates.check(written, opensearch=False)
