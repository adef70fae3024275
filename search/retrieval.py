"""Searching with a version of a system."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from core.errors import Refused
from search import aliases, codes, engines, indexing
from search.analysis import ANALYSER_VERSION, query_tokens
from search.engines.base import FIELDS, MAX_RESULTS, MAX_TERMS, Match, Unit
from search.errors import SearchFailed
from search.models import Fragment, LexicalIndex, SystemVersion

__all__ = ["Hit", "SearchFailed", "search"]


@dataclass(frozen=True)
class Hit:
    id: str  # the code, or `112309#205-1` when articles are ranked
    code: str
    article: str
    score: float
    fragment_id: int  # the best fragment


def search(
    version: SystemVersion, text: str, *, language: str | None = None, k: int = 10, by: Unit = "document"
) -> list[Hit]:
    """The best k documents or articles among the latest editions, in all languages.

    `language` chooses the edition of a document that is asked for by its code.
    """
    if not 1 <= k <= MAX_RESULTS:
        raise Refused(_("A search returns from 1 to %(limit)d results.") % {"limit": MAX_RESULTS})
    if version.kind != SystemVersion.Kind.LEXICAL or version.config.get("analyser") != ANALYSER_VERSION:
        message = _("This version of Taraza cannot run %(system)s. Save a new version of that system.")
        raise SearchFailed(message % {"system": version})
    matches = _lexical(version, text, k, by)
    if named := _named_document(text.strip(), language, by, matches):
        matches = [named, *(match for match in matches if match.id != named.id)][:k]
    fragments = Fragment.objects.filter(pk__in=[match.fragment_id for match in matches]).order_by()
    places = {pk: place for pk, *place in fragments.values_list("pk", "edition__document__code", "article")}
    return [Hit(found, places[pk][0], places[pk][1], score, pk) for found, score, pk in matches]


def _lexical(version: SystemVersion, text: str, k: int, by: Unit) -> list[Match]:
    weights = {field: weight for field in FIELDS if (weight := version.config["weights"][field])}
    while True:
        live = LexicalIndex.live()
        try:
            index = indexing.check(live)
            terms = query_tokens(text, index.languages)[:MAX_TERMS]
            return engines.configured().search(index.name, terms, weights, by, k)
        except SearchFailed:
            if LexicalIndex.live() == live:  # Otherwise a build replaced it under this search.
                raise


def _named_document(code: str, language: str | None, by: Unit, others: Sequence[Match]) -> Match | None:
    """The opening of the document whose code or alias is the whole query, scored above all others."""
    if codes.problem(code):
        return None
    code = aliases.resolve([code])[code]
    openings = Fragment.objects.filter(edition__document__code=code, edition__is_latest=True, position=0)
    rows = openings.order_by("-edition__language").values_list("pk", "article", "edition__language")
    if not rows:
        return None
    pk, article, _language = max(rows, key=lambda row: row[2] == language)
    found = code if by == "document" else indexing.article_id(code, article)
    return Match(found, 1 + (others[0].score if others else 0), pk)
