"""BM25 over the fields of a fragment, after whatever the query names outright."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search import aliases, codes, engines, indexing
from search.analysis import ANALYSER_VERSION, query_tokens
from search.engines.base import FIELDS, MAX_TERMS
from search.errors import SearchFailed
from search.kinds.base import BaseSettings
from search.models import Fragment, LexicalIndex
from search.ranking import Match, Question, Ranking, ahead, article_id


def weight(label: Any, initial: float) -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=0, max_value=100)


class Settings(BaseSettings):
    fixed = {"analyser": ANALYSER_VERSION}

    title = weight(_("Weight of the act's title"), 0.3)
    heading = weight(_("Weight of the article's heading"), 0.7)
    text = weight(_("Weight of the article's text"), 1.0)

    def clean(self) -> None:
        if all(self.cleaned_data.get(field) == 0 for field in FIELDS):
            raise forms.ValidationError(_("At least one weight must be above zero."))


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    """The stage `named` holds what the query refers to outright; every pipeline puts that first."""
    weights = {field: config[field] for field in FIELDS if config[field]}
    while True:
        live = LexicalIndex.live()
        try:
            index = indexing.check(live)
            terms = query_tokens(question.text, index.languages)[:MAX_TERMS]
            found = engines.configured().search(index.name, terms, weights, question.by, question.k)
            break
        except SearchFailed:
            if LexicalIndex.live() == live:  # Otherwise a build replaced it under this search.
                raise
    named = _named(question)
    return Ranking(ahead(named, found)[: question.k], {"named": named, "lexical": found}, {"words": terms})


def _named(question: Question) -> list[Match]:
    """The opening of the document whose code or alias is the whole query."""
    code = question.text.strip()
    if codes.problem(code):
        return []
    code = aliases.resolve([code])[code]
    openings = Fragment.objects.filter(edition__document__code=code, edition__is_latest=True, position=0)
    rows = openings.order_by("-edition__language").values_list("pk", "article", "edition__language")
    if not rows:
        return []
    pk, article, _language = max(rows, key=lambda row: row[2] == question.language)
    return [Match(code if question.by == "document" else article_id(code, article), 0, pk)]
