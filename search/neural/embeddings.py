"""The vectors of fragments, kept in the database by what was embedded and with which weights."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.canonical import digest
from search import articles
from search.models import Embedding
from search.neural import windows

if TYPE_CHECKING:
    from search.neural.runtime import Encoder

LABEL = 200  # characters; a longer one would crowd the text out of its window
COLUMNS = ("edition__title", "heading", "text")  # of a fragment, for `Passage.of`
STORED = np.dtype("<f2")


class Passage(NamedTuple):
    """A fragment as the models see it. It has no number, so a renumbered article keeps its vectors."""

    label: str
    text: str

    @classmethod
    def of(cls, title: str, heading: str, text: str) -> Passage:
        label = articles.title(heading)
        if len(label) > LABEL:  # an article with no title, whose text starts on the line of its number
            label, text = "", f"{label}\n{text}"
        return cls(label or title[:LABEL], text)

    @property
    def key(self) -> str:
        return digest(self)

    def window(self, span: windows.Span) -> str:
        return windows.shown(self.label, self.text, span)


class Embedded(NamedTuple):
    spans: list[windows.Span]
    vectors: np.ndarray


def stored(encoder: str, passages: Iterable[Passage]) -> dict[Passage, Embedded]:
    """Those of the passages that these weights have embedded."""
    by_key = {passage.key: passage for passage in passages}
    rows = Embedding.objects.filter(encoder=encoder, content__in=by_key)
    return {
        by_key[key]: Embedded(spans, np.frombuffer(vectors, STORED).reshape(len(spans), -1))
        for key, spans, vectors in rows.values_list("content", "spans", "vectors")
    }


def complete(encoder: Encoder, passages: list[Passage]) -> dict[Passage, Embedded]:
    """All of the passages. Those that are not stored yet are embedded and stored."""
    known = stored(encoder.fingerprint, passages)
    new = {passage: encoder.spans(*passage) for passage in passages if passage not in known}
    if not new:
        return known
    texts = [passage.window(span) for passage, its in new.items() for span in its]
    keep(encoder.fingerprint, new, encoder.passages(texts))
    return known | stored(encoder.fingerprint, new)


def keep(encoder: str, spans: Mapping[Passage, list[windows.Span]], vectors: np.ndarray) -> None:
    """Store a vector for each window, in their order."""
    shares = np.split(vectors.astype(STORED), np.cumsum([len(its) for its in spans.values()])[:-1])
    rows = [
        Embedding(encoder=encoder, content=passage.key, spans=its, vectors=share.tobytes())
        for (passage, its), share in zip(spans.items(), shares, strict=True)
    ]
    Embedding.objects.bulk_create(rows, ignore_conflicts=True)
