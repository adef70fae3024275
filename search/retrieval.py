"""Searching with a version of a system."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from core.errors import Refused
from search import kinds
from search.engines.base import MAX_RESULTS
from search.errors import SearchFailed
from search.models import SystemVersion
from search.places import fragment_places
from search.ranking import Question, Ranking

PROBE = "закон"  # what a system is asked, to see whether it answers

__all__ = ["PROBE", "Hit", "SearchFailed", "hits", "rank", "search"]


@dataclass(frozen=True)
class Hit:
    id: str  # the code, or `112309#205-1` when articles are ranked
    code: str
    article: str
    score: float
    fragment_id: int | None  # the best fragment; a team's own system may not know one


def search(version: SystemVersion, text: str, **options: Any) -> list[Hit]:
    """The best documents or articles among the latest editions. The options are `Question`'s."""
    question = Question(text, **options)
    return hits(rank(version, question), question)


def rank(version: SystemVersion, question: Question) -> Ranking:
    if not 1 <= question.k <= MAX_RESULTS:
        raise Refused(_("A search returns from 1 to %(limit)d results.") % {"limit": MAX_RESULTS})
    kind = kinds.get(version.kind) if version.kind in SystemVersion.Kind.values else None
    if not kind or any(version.config.get(key) != value for key, value in kind.Settings.fixed.items()):
        message = _("This version of Taraza cannot run %(system)s. Save a new version of that system.")
        raise SearchFailed(message % {"system": version})
    return kind.rank(version.config, question)


def hits(ranking: Ranking, question: Question) -> list[Hit]:
    places = fragment_places([match.fragment_id for match in ranking.matches if match.fragment_id])

    def place(found: str) -> tuple[str, str]:
        code, mark, article = found.rpartition("#")
        return (code, article) if mark and question.by == "article" else (found, "")

    return [
        Hit(found, *(places[pk] if pk else place(found)), score, pk) for found, score, pk in ranking.matches
    ]
