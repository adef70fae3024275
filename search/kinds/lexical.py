"""BM25 over the fields of a fragment, after whatever the query names outright."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search import citations, dictionary, engines, indexing, references
from search.analysis import ANALYSER_VERSION, words
from search.engines.base import Request
from search.errors import SearchFailed
from search.kinds.base import BaseSettings
from search.models import LexicalIndex
from search.querying import MAX_WORDS, Terms
from search.ranking import Question, Ranking, ahead

MAX_QUERY = 5000  # characters that are read


def weight(label: Any, initial: float, most: float = 100) -> forms.FloatField:
    return forms.FloatField(label=label, initial=initial, min_value=0, max_value=most)


class DictionaryField(forms.CharField):
    def __init__(self, label: Any, language: str) -> None:
        super().__init__(
            label=label,
            initial=partial(dictionary.default, language),
            required=False,
            max_length=400_000,
            strip=False,  # Lines keep the numbers that their author sees.
            widget=forms.Textarea(attrs={"lang": language, "spellcheck": "false"}),
        )

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").rstrip()  # as browsers send line ends

    def validate(self, value: str) -> None:
        message = _("Line %(line)d: write “word, short phrase => legal term, another term”.")
        if lines := dictionary.bad_lines(value):
            raise forms.ValidationError([message % {"line": line} for line in lines])


class Settings(BaseSettings):
    fixed = {"analyser": ANALYSER_VERSION}

    title = weight(_("Weight of the act's title"), 0.3)
    section = weight(_("Weight of the chapter's heading"), 0.5)
    heading = weight(_("Weight of the article's heading"), 1.0)
    text = weight(_("Weight of the article's text"), 1.0)
    exact = weight(_("Weight of codes, numbers and dates"), 2.0)
    named_act = weight(_("Weight of an act that the query names"), 10.0)
    repealed = weight(_("Weight of law that is not in force"), 0.7, most=1)
    typos = weight(_("Weight of corrected typos"), 0.7)
    dictionary = weight(_("Weight of the dictionary's terms"), 1.0)
    dictionary_ru = DictionaryField(_("Russian dictionary"), "ru")
    dictionary_ky = DictionaryField(_("Kyrgyz dictionary"), "ky")

    def clean(self) -> None:
        if all(self.cleaned_data.get(field) == 0 for field in ("title", "heading", "text")):
            raise forms.ValidationError(_("At least one weight must be above zero."))


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    """The stage `named` holds what the query refers to outright; every pipeline puts that first."""
    while True:
        live = LexicalIndex.live()
        try:
            return _rank(indexing.check(live), config, question)
        except SearchFailed:
            if LexicalIndex.live() == live:  # Otherwise a build replaced it under this search.
                raise


def _rank(index: LexicalIndex, config: Mapping[str, Any], question: Question) -> Ranking:
    question = replace(question, text=question.text[:MAX_QUERY])
    text, vocabulary = question.text, indexing.vocabulary(index)
    query, cited = words(text)[:MAX_WORDS], citations.read(text)
    language = question.language if question.language in index.languages else None
    language = language or vocabulary.language(query)
    reference = references.find(index, question, cited, language, config.get(f"dictionary_{language}", ""))
    acts = [act.code for act in reference.acts]

    terms = Terms(config, vocabulary, language)
    terms.add_exact(text, cited)
    terms.add_words(query, reference.words)
    wants_repealed = cited.in_force is False or any(act.in_force is False for act in reference.acts)
    repealed = 1 if wants_repealed else config["repealed"]
    bonus = dict.fromkeys(acts, config["named_act"]) if config["named_act"] else {}
    request = Request(
        terms.weights(), question.by, question.k, question.filters, repealed, bonus, question.exact
    )
    found = engines.configured().search(index.name, request)
    return Ranking(
        ahead(reference.pinned, found)[: question.k],
        {"named": reference.pinned, "lexical": found},
        {**terms.sources, "references": [match.id for match in reference.pinned] or acts},
        language,
        wants_repealed,
    )
