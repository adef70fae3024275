"""The contract of an engine. It runs on whichever one is configured."""

from datetime import date
from math import log
from uuid import uuid4

import pytest

from search import engines
from search.engines.base import MAX_RESULTS, MAX_TERMS, Entry, Request, facets
from search.errors import SearchFailed
from search.ranking import Filters

pytestmark = pytest.mark.usefixtures("store")

EVEN = {"heading": 1.0, "text": 1.0}


def entry(pk, document, article, texts, *requisites, **named):
    tokens = {field: text.split() for field, text in texts.items()}
    return Entry.of(pk, document, article, tokens, *requisites, **named)


def build(*fragments):
    """Each fragment is (document, text), or (document, text, heading)."""
    name = f"taraza-{uuid4().hex}"
    entries = (
        entry(pk, code, f"{code}#{pk}", {"title": "", "heading": "".join(heading), "text": text})
        for pk, (code, text, *heading) in enumerate(fragments, 1)
    )
    engines.configured().build(name, entries)
    return name


def matches(name, terms, weights=EVEN, by="document", k=10, **options):
    weighted = {(field, term): weight for field, weight in weights.items() for term in terms}
    return engines.configured().search(name, Request(weighted, by, k, **options))


def ids(*arguments, **options):
    return [match.id for match in matches(*arguments, **options)]


def test_scores_are_weighted_bm25():
    name = build(("a", "x x y", "x"), ("b", "y"))
    [match] = matches(name, ["x"], {"text": 1.0, "heading": 0.5})
    in_text, in_heading = 2 / (2 + 1.2 * (0.25 + 0.75 * 3 / 2)), 1 / (1 + 1.2)
    assert match == ("a", pytest.approx(log(2) * (in_text + 0.5 * in_heading), rel=1e-5), 1)


def test_fragments_collapse_before_the_cut():
    name = build(*[("long", "x x")] * 3000, *[(f"d{n:02}", "x y z") for n in range(12)])
    assert ids(name, ["x"]) == ["long", *(f"d{n:02}" for n in range(11, 2, -1))]
    assert ids(name, ["x"], by="article", k=2) == ["long#999", "long#998"]


def test_the_most_results_are_ranked_as_the_fewest_are():
    name = build(*[(f"d{n % 40}", "x " * (n % 7) + "y " * (n % 11)) for n in range(400)])
    few, most = matches(name, ["x", "y"], k=5), matches(name, ["x", "y"], k=MAX_RESULTS)
    assert (len(most), most[:5]) == (40, [(found, pytest.approx(score), pk) for found, score, pk in few])


def test_ties_go_to_the_higher_id_and_then_the_first_fragment():
    name = build(*[(f"d{n % 500:03}", "a b b c d d d e", "c") for n in range(1000)], ("other", "a e"))
    found = matches(name, list("abcde"), {"text": 1.0, "heading": 0.7}, "document", 2)
    assert [(match.id, match.fragment_id) for match in found] == [("d499", 500), ("d498", 499)]


def test_terms_are_matched_as_given_and_only_in_weighted_fields():
    name = build(("a", "өлкө"), ("b", "y", "өлкө"))
    assert ids(name, ["өлкө"], {"text": 1.0}) == ["a"]
    assert ids(name, ["ӨЛКӨ", "өл*", "text:y"]) == ids(name, []) == []


def test_the_longest_query_is_answered():
    assert ids(build(("a", "t7")), [f"t{n}" for n in range(MAX_TERMS)], {"text": 1.0}) == ["a"]


def test_a_document_s_bonus_is_added_as_it_is():
    assert matches(build(("a", "x"), ("b", "x")), [], bonus={"a": 2.0}) == [("a", pytest.approx(2), 1)]


def test_repealed_law_scores_less_before_the_cut_and_filters_change_no_score():
    name, laws = f"taraza-{uuid4().hex}", facets("Закон", "", "")
    old = [entry(n, f"old{n}", "", {"text": "x x"}, repealed=True) for n in range(100)]
    new = entry(100, "new", "", {"text": "x y"}, laws, date(2020, 1, 2))
    engines.configured().build(name, [*old, new])
    assert ids(name, ["x"], k=1) == ["old99"]
    assert ids(name, ["x"], k=2, repealed=0.5) == ["new", "old99"]
    for filters in (Filters(type="Закон"), Filters(until=date(2020, 1, 2)), Filters(since=date(2020, 1, 2))):
        assert matches(name, ["x"], filters=filters) == matches(name, ["x"], k=1, repealed=0.5)
        assert ids(name, ["z"], filters=filters) == []
    for filters in (Filters(status="Закон"), Filters(type="Закон", since=date(2020, 1, 3))):
        assert ids(name, ["x"], filters=filters) == []


def test_an_update_replaces_documents_and_leaves_its_parent_as_it_was():
    engine, base = engines.configured(), build(("a", "x"), ("a", "x y"), ("b", "x y z"))
    before, first, second = matches(base, ["x"]), f"{base}1", f"{base}2"
    engine.update(
        first, base, ["a", "c"], [entry(4, "a", "", {"text": "y"}), entry(5, "c", "", {"text": "x"})]
    )
    engine.update(second, first, ["c"], [entry(6, "c", "", {"text": "z"})])
    assert (matches(base, ["x"]), ids(first, ["x"])) == (before, ["c", "b"])
    engine.drop(first, sparing=[base, second])
    assert (engine.count(second), ids(second, ["x"]), ids(second, ["y"])) == (3, ["b"], ["a", "b"])
    with pytest.raises(SearchFailed, match="missing"):
        engine.count(first)
    engine.drop(second, sparing=[base])
    assert matches(base, ["x"]) == before


@pytest.mark.embedded_only  # OpenSearch skips what cannot matter by itself.
def test_only_a_search_that_need_not_be_exact_leaves_out_common_terms(monkeypatch):
    monkeypatch.setattr("search.engines.tantivy.LARGE", 0)
    name = build(("rare", "a b c d x"), *[(f"d{n}", "a b c d") for n in range(9)])
    whole, pruned = (matches(name, list("abcdx"), exact=exact) for exact in (True, False))
    assert [match.id for match in pruned] == [match.id for match in whole]
    assert pruned[0].score < whole[0].score


def test_a_dropped_index_is_a_failure_and_not_an_empty_result():
    engine, name = engines.configured(), build(("a", "x"))
    assert engine.count(name) == 1
    engine.drop(name)
    engine.drop(name)
    with pytest.raises(SearchFailed, match="missing"):
        engine.count(name)
    with pytest.raises(SearchFailed, match="missing"):
        ids(name, ["x"])
