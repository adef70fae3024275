"""The other codes by which an act is known."""

from collections.abc import Iterable

from search.codes import problem
from search.models import Alias

CHUNK = 5000  # well under either database's limit on parameters


def resolve(codes: Iterable[str]) -> dict[str, str]:
    """Each given code with its document's code. An unknown one stands for itself."""
    resolved = {code: code for code in codes}
    possible = [code for code in resolved if not problem(code)]
    for start in range(0, len(possible), CHUNK):
        known = Alias.objects.filter(code__in=possible[start : start + CHUNK])
        resolved.update(known.values_list("code", "document__code"))
    return resolved


def of(documents: Iterable[str]) -> dict[str, str]:
    """Every alias of these documents, with its document's code."""
    listed = list(documents)
    known: dict[str, str] = {}
    for start in range(0, len(listed), CHUNK):
        held = Alias.objects.filter(document__code__in=listed[start : start + CHUNK])
        known.update(held.values_list("code", "document__code"))
    return dict(sorted(known.items()))
