import json
import zlib
from importlib import import_module

from django.apps import apps

from search import indexing, requisites, systems, vocabulary
from search.models import Corpus, LexicalIndex
from search.retrieval import search
from search.vocabulary import Collector, Tally, Vocabulary, pack
from tests.search.corpora import act, load

TEXTS = ["пасеки и пасека 12", "пасеку отпуска 7", "пчеловодства пчеловодство"]


def packed(*texts, onto=b""):
    collector, tally = Collector("ru"), Tally()
    for text in texts:
        collector.tokens(text)
        tally.add(collector.take())
    return pack({"ru": tally}, onto)


def test_a_vocabulary_depends_on_neither_the_order_of_texts_nor_the_cache(monkeypatch):
    forwards = packed(*TEXTS)
    monkeypatch.setattr(vocabulary, "MAX_PIECES", 0)
    assert packed(*TEXTS[::-1]) == forwards
    assert Vocabulary(forwards).correction("пчеловотство", "ru") == "пчеловодства"


def test_updates_add_to_their_base_s_counts():
    known = Vocabulary(packed(TEXTS[0]), packed(TEXTS[2], onto=packed(TEXTS[1])))
    assert [known.count(word, "ru") for word in ("пасека", "отпуск", "пчеловодство", "12")] == [3, 1, 2, 0]


def test_an_index_from_before_updates_keeps_its_fingerprint_and_corrects_typos(store):
    load([act("1", "Пасека.", type="Закон")])
    before = indexing.state()
    former = {"ru": {"total": 1, "counts": {"пасек": 1}, "shelves": {"п5": {"пасек": "пасека"}}}}
    held = zlib.compress(json.dumps(former).encode())
    LexicalIndex.objects.update(vocabulary=held, revision=None, requisites={})
    Corpus.objects.update(fragments=0, revision=0)
    import_module("search.migrations.0004_describe_indexes").describe_existing(apps, None)
    assert (indexing.state(), Corpus.read().fragments, requisites.values("type")) == (before, 1, ["Закон"])
    assert [hit.id for hit in search(systems.current(), "посека")] == ["1"]
