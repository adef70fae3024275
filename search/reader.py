"""Showing an edition a few articles at a time, so that a long code costs no more than a short order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from core.prepared import prepared
from search.analysis import fold, spans, tokens
from search.models import Edition, Fragment

AHEAD, BEHIND = 5000, 1500  # characters to send on each side of where the reader stands
MOST = 12  # fragments on one side


@dataclass(frozen=True)
class Highlighter:
    """Marks the word forms of a query's `terms` or, when given, every occurrence of the text to `find`."""

    language: str
    terms: str = ""
    find: str = ""

    def places(self, text: str) -> list[tuple[int, int]]:
        if self.find.strip():
            return [match.span() for match in self._pattern.finditer(_fold_in_place(text))]
        return sorted(
            {(start, end) for start, end, token in spans(text, self.language) if token in self._tokens}
        )

    def mark(self, text: str) -> SafeString:
        parts, done = [], 0
        for start, end in self.places(text):
            parts += [escape(text[done:start]), f"<mark>{escape(text[start:end])}</mark>"]
            done = end
        return mark_safe("".join([*parts, escape(text[done:])]))

    @cached_property
    def _tokens(self) -> set[str]:
        return set(tokens(self.terms, self.language))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(r"[^\S\n]+".join(map(re.escape, _fold_in_place(self.find).split())))


@dataclass(frozen=True)
class Passage:
    fragment: Fragment
    section: SafeString
    heading: SafeString
    body: SafeString


def opened(edition: Edition, position: int, highlighter: Highlighter) -> dict[str, Any]:
    """The context of the reader's template, standing at a fragment."""
    editions = _editions(edition.document_id)
    others = [other for other in editions if other.is_latest and other.language != edition.language]
    return {
        "document": edition.document,
        "edition": edition,
        "editions": editions,
        "translation": others[0] if others else None,
        "position": position,
        "length": edition.fragments.count(),
        "terms": highlighter.terms,
        "passages": around(edition, position, highlighter),
    }


def around(edition: Edition, position: int, highlighter: Highlighter) -> list[Passage]:
    return before(edition, position, highlighter, BEHIND) + onward(edition, position, highlighter)


def onward(edition: Edition, position: int, highlighter: Highlighter) -> list[Passage]:
    return list(_passages(_following(edition.pk, position), highlighter, AHEAD))


def before(edition: Edition, position: int, highlighter: Highlighter, size: int = AHEAD) -> list[Passage]:
    return list(_passages(_preceding(edition.pk, position), highlighter, size))[::-1]


def matches(edition: Edition, highlighter: Highlighter) -> list[tuple[int, int]]:
    """The position of each fragment of the whole edition that has marks, and how many."""
    rows = edition.fragments.order_by("position").values_list("position", "section", "heading", "text")
    counts = ((position, len(highlighter.places("\n".join(texts)))) for position, *texts in rows)
    return [(position, count) for position, count in counts if count]


def same_place(edition: Edition, article: str) -> int:
    """Where to open another edition or language, to go on reading the same article."""
    same = edition.fragments.filter(article=article).order_by("position")
    return same.values_list("position", flat=True).first() or 0


@prepared
def _editions(document_id: int) -> QuerySet[Edition]:
    return Edition.objects.filter(document=document_id).order_by("-language", "-is_latest", "-date", "-pk")


@prepared
def _following(edition_id: int, position: int) -> QuerySet[Fragment]:
    return Fragment.objects.filter(edition=edition_id, position__gte=position).order_by("position")[:MOST]


@prepared
def _preceding(edition_id: int, position: int) -> QuerySet[Fragment]:
    return Fragment.objects.filter(edition=edition_id, position__lt=position).order_by("-position")[:MOST]


def _passages(fragments: Iterable[Fragment], highlighter: Highlighter, size: int) -> Iterator[Passage]:
    for fragment in fragments:
        section, heading, body = map(highlighter.mark, (fragment.section, fragment.heading, fragment.text))
        paragraphs = "".join(f"<p>{line}</p>" for line in body.split("\n") if line)  # No mark spans lines.
        yield Passage(fragment, section, heading, mark_safe(paragraphs))
        size -= len(fragment.text)
        if size <= 0:
            return


def _fold_in_place(text: str) -> str:
    """`fold`, keeping each character's offset. A few, such as ß, would otherwise become two."""
    folded = fold(text)
    return folded if len(folded) == len(text) else "".join(fold(character)[0] for character in text)
