from search.models import Edition, Fragment
from search.reading import best_fragment, key_terms
from tests.search.corpora import act, load

TEXT = """Преамбула.
Статья 1. Государство
Государство и государственные органы.
Статья 2. Обжалование
Работник обращается в суд.
Статья 3. Алименты
Алименты на ребёнка платит родитель. Размер алиментов по настоящему Кодексу знает работник."""


def test_a_document_opens_at_the_article_that_matches_best(store):
    load([act("1", TEXT)])
    edition = Edition.objects.get()
    assert best_fragment(edition, "СУДЫ").article == "2"
    assert best_fragment(edition, "работнику о ребенке (*").article == "3"
    assert best_fragment(edition, "пенсия").position == 0


def test_a_kyrgyz_stem_is_found_with_its_last_letter_voiced(store):
    load([act("1", "1-берене. Максат\nТекст.\n2-берене. Жер салыгы\nТекст.", "ky")])
    assert best_fragment(Edition.objects.get(), "салык").article == "2"


def test_key_terms_are_readable_words_that_the_query_lacks(store):
    load([act("1", TEXT, title="Семья")])
    fragments = list(Fragment.objects.filter(article="3"))
    terms = key_terms(fragments, exclude="родители", limit=20)
    assert (terms[0], terms[-1]) == ("алименты", "работник")
    assert {"семья", "ребёнка"} <= set(terms)
    assert not {"родитель", "алиментов", "статья", "кодексу"} & set(terms)
    assert key_terms(fragments, exclude="", limit=1) == ["алименты"]
    assert key_terms([], exclude="") == []
