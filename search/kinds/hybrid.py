"""Words and meaning, fused by rank; then a cross-encoder on the short list."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search import fusion
from search.kinds import dense, lexical
from search.neural import loading, reranking
from search.ranking import Match, Question, Ranking

FUSED = 100  # units taken from each ranking. It does not follow k, so that the top is the same for every k.
EXPLAINING = 6  # legal terms and corrected words that the models read after the query


class Settings(lexical.Settings, dense.Settings):
    dense_ru = lexical.weight(_("Weight of meaning against words, in Russian"), 0.5)
    dense_ky = lexical.weight(_("Weight of meaning against words, in Kyrgyz"), 0.3)
    fusion_k = forms.IntegerField(
        label=_("The constant k of the fusion"), initial=60, min_value=0, max_value=1000
    )
    reranker = dense.model_field(_("Reranking model"), loading.RERANKER)
    fused_rank = lexical.weight(_("Weight of the fused rank beside the reranker's score"), 0.5)
    short_list = forms.IntegerField(label=_("Results to rerank"), initial=20, min_value=0, max_value=FUSED)


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    loading.require()
    deep = replace(question, k=max(question.k, FUSED))
    by_words = lexical.rank(config, deep)
    text = dense.readable(_explained(question.text, by_words))
    by_meaning = dense.search(config["encoder"], replace(deep, text=text))

    weight = config.get(weight_name(by_words.language), fusion.EQUAL)

    def fuse(depth: int) -> list[Match]:
        tops = by_words.stages["lexical"][:depth], by_meaning.matches[:depth]
        return fusion.of_retrievers(*tops, weight, config["fusion_k"])

    fused = fuse(FUSED)
    short = fused[: config["short_list"]]
    reranked = reranking.rerank(config, text, by_meaning.vector, short, by_words.wants_repealed)
    stages = {**by_words.stages, "dense": by_meaning.matches, "fused": fused, "reranked": reranked}
    matches = fusion.in_turn(by_words.stages["named"], reranked, fused, fuse(deep.k))
    return replace(by_words, matches=matches[: question.k], stages=stages)


def weight_name(language: str) -> str:
    return f"dense_{language}"


def _explained(text: str, by_words: Ranking) -> str:
    """Small models know neither slang nor typos, so they are told what the lexical search made of those."""
    terms = [*by_words.terms.get("typos", ()), *by_words.terms.get("dictionary", ())][:EXPLAINING]
    return f"{text} ({', '.join(terms)})" if terms else text
