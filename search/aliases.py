"""The other codes by which an act is known."""

from collections.abc import Iterable

from core import bulk
from search.codes import problem
from search.models import Alias


def resolve(codes: Iterable[str]) -> dict[str, str]:
    """Each given code with its document's code. An unknown one stands for itself."""
    resolved = {code: code for code in codes}
    for batch in bulk.batches([code for code in resolved if not problem(code)]):
        resolved.update(Alias.objects.filter(code__in=batch).values_list("code", "document__code"))
    return resolved


def of(documents: Iterable[str]) -> dict[str, str]:
    """Every alias of these documents, with its document's code."""
    known: dict[str, str] = {}
    for batch in bulk.batches(documents):
        known.update(Alias.objects.filter(document__code__in=batch).values_list("code", "document__code"))
    return dict(sorted(known.items()))
