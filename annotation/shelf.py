"""From candidates' codes to the acts that a judge reads."""

from collections import defaultdict
from collections.abc import Iterable

from annotation import dossier
from annotation.models import Candidate, Judgment, Query
from search import aliases, reading
from search.models import Edition, Fragment

MAX_KEY_TERM_SOURCES = 10


def editions(language: str, codes: Iterable[str]) -> dict[str, Edition]:
    """Each code's latest edition, in this language if there is one. A missing act has no entry."""
    resolved = aliases.resolve(codes)
    latest = Edition.objects.filter(document__code__in=resolved.values(), is_latest=True)
    by_document = defaultdict(list)
    for edition in latest.select_related("document").order_by("-language"):
        by_document[edition.document.code].append(edition)
    return {
        code: max(by_document[document], key=lambda edition: edition.language == language)
        for code, document in resolved.items()
        if by_document[document]
    }


def label(edition: Edition) -> str:
    """The title with the year, since a repealed code and its successor have one title."""
    adopted = edition.document.adopted
    return f"{edition.title}, {adopted.year}" if adopted else edition.title


def opening(query: Query, candidate: Candidate, edition: Edition) -> Fragment:
    """The article that a search found or, where none did in this edition, the one that matches best."""
    if candidate.fragment and candidate.fragment.edition_id == edition.pk:
        return candidate.fragment
    return reading.best_fragment(edition, f"{query.wording} {query.need}")


def contradicts(query: Query, edition: Edition) -> bool:
    """Whether the act's status is the opposite of what the need asks for."""
    return (query.law, edition.document.in_force) in ((Query.Law.IN_FORCE, False), (Query.Law.REPEALED, True))


def key_terms(file: dossier.Dossier) -> str:
    """What to search for next, from the cited or best articles of the relevant documents."""
    relevant = file.relevant[:MAX_KEY_TERM_SOURCES]
    shelf = editions(file.query.language, (candidate.code for candidate in relevant))
    fragments = []
    for candidate in relevant:
        judgment = candidate.judgment(Judgment.Role.OWNER)
        if judgment and judgment.evidence:
            fragments.append(judgment.evidence)
        elif edition := shelf.get(candidate.code):
            fragments.append(opening(file.query, candidate, edition))
    return " ".join(reading.key_terms(fragments, exclude=file.query.wording)) if fragments else ""
