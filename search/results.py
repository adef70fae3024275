"""A ranking made ready for a page: each hit with its act, its text and its rank at each stage."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from search import retrieval
from search.models import Document, Edition, Fragment
from search.ranking import Question, Ranking
from search.reader import Highlighter

STAGES: dict[str, Any] = {
    "named": _("named outright"),
    "lexical": _("by words"),
    "dense": _("by meaning"),
    "fused": _("fused"),
    "reranked": _("reranked"),
}
TERMS: dict[str, Any] = {
    "words": _("Tokens"),
    "exact": _("Codes and numbers"),
    "references": _("References"),
    "typos": _("Corrected typos"),
    "dictionary": _("From the dictionary"),
}


@dataclass(frozen=True)
class Result:
    hit: retrieval.Hit
    document: Document | None  # None if the corpus lacks what a team's own system returned
    title: str  # for a hit that has no fragment
    fragment: Fragment | None
    excerpt: str
    ranks: list[tuple[Any, int | None]]


def describe(ranking: Ranking, question: Question) -> dict[str, Any]:
    hits = retrieval.hits(ranking, question)
    documents = Document.objects.in_bulk([hit.code for hit in hits], field_name="code")
    latest = Edition.objects.filter(document__in=documents.values(), is_latest=True).order_by("language")
    titles = dict(latest.values_list("document__code", "title"))
    fragments = Fragment.objects.select_related("edition").in_bulk([hit.fragment_id for hit in hits])
    ranks = {
        STAGES[stage]: {match.id: rank for rank, match in enumerate(matches, 1)}
        for stage, matches in ranking.stages.items()
        if matches
    }

    def result(hit: retrieval.Hit) -> Result:
        fragment = fragments.get(hit.fragment_id)
        excerpt = (
            Highlighter(fragment.edition.language, question.text).mark(fragment.text) if fragment else ""
        )
        at_stages = [(stage, ranked.get(hit.id)) for stage, ranked in ranks.items()]
        return Result(hit, documents.get(hit.code), titles.get(hit.code, ""), fragment, excerpt, at_stages)

    return {
        "results": [result(hit) for hit in hits],
        "terms": [(TERMS[source], terms) for source, terms in ranking.terms.items() if terms],
    }
