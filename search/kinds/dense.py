"""The fragments whose windows lie closest to the query in an encoder's space."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from search.errors import SearchFailed, unusable_index
from search.kinds.base import BaseSettings
from search.models import Corpus, Edition, VectorIndex
from search.neural import loading, stores
from search.places import fragment_places
from search.ranking import Match, Question, Ranking, article_id

MAX_QUERY = 2000  # characters that are read


def model_field(label: Any, initial: str) -> forms.CharField:
    hint = gettext_lazy("A name on the Hugging Face hub, or the path of a folder on the server.")
    return forms.CharField(label=label, initial=initial, max_length=255, help_text=hint)


class Settings(BaseSettings):
    encoder = model_field(gettext_lazy("Embedding model"), loading.ENCODER)


class Found(NamedTuple):
    matches: list[Match]
    vector: np.ndarray  # the query's


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    matches = search(config["encoder"], question).matches
    return Ranking(matches, {"dense": matches})


def search(model: str, question: Question) -> Found:
    loading.require()
    while True:
        live = VectorIndex.live(model)
        try:
            return _search(live, question)
        except SearchFailed:
            if VectorIndex.live(model) == live:  # Otherwise a build replaced it under this search.
                raise


def readable(text: str) -> str:
    """A tokenizer takes no lone surrogate."""
    return text[:MAX_QUERY].encode(errors="replace").decode()


def _search(index: VectorIndex | None, question: Question) -> Found:
    if not index:
        raise unusable_index(_("The corpus has not been embedded with this system's model yet."))
    behind = index.corpus_fingerprint != Corpus.read().fingerprint
    if behind and question.exact:
        raise unusable_index(_("The corpus has changed since it was embedded."))
    encoder = loading.encoder(index.model)
    if encoder.fingerprint != index.encoder:
        raise unusable_index(_("The model has changed since the corpus was embedded."))
    vector = encoder.query(readable(question.text))
    if not any(character.isalnum() for character in question.text):
        return Found([], vector)

    editions = None
    if behind or question.filters:  # Vectors that are behind may be of an edition that is no longer searched.
        lookups = {f"document__{name}": value for name, value in question.filters.lookups().items()}
        editions = Edition.objects.filter(is_latest=True, **lookups)
    nearest = stores.configured().nearest(index, vector, question, editions)
    units = {
        pk: code if question.by == "document" else article_id(code, article)
        for pk, (code, article) in fragment_places([pk for pk, _cosine in nearest]).items()
    }
    return Found([Match(units[pk], cosine, pk) for pk, cosine in nearest], vector)
