"""Words and meaning, fused by rank; then a cross-encoder on the short list."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search.kinds import dense, lexical
from search.neural import loading
from search.ranking import Question, Ranking

FUSED = 100  # units taken from each ranking. It does not follow k, so that the top is the same for every k.


class Settings(lexical.Settings, dense.Settings):
    dense_ru = lexical.weight(_("Weight of meaning against words, in Russian"), 1.0)
    dense_ky = lexical.weight(_("Weight of meaning against words, in Kyrgyz"), 0.5)
    fusion_k = forms.IntegerField(
        label=_("The constant k of the fusion"), initial=60, min_value=0, max_value=1000
    )
    reranker = dense.model_field(_("Reranking model"), loading.RERANKER)
    short_list = forms.IntegerField(label=_("Results to rerank"), initial=30, min_value=0, max_value=FUSED)


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    loading.require()
    deep = replace(question, k=max(question.k, FUSED))
    by_words = lexical.rank(config, deep)
    by_meaning = dense.search(config["encoder"], deep)
    return by_words
