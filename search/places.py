"""Where fragments stand: every search by meaning, and every list of hits, asks."""

from collections.abc import Sequence

from django.db.models import QuerySet

from core.prepared import prepared
from search.models import Fragment


def fragment_places(ids: Sequence[int]) -> dict[int, tuple[str, str]]:
    """Each one's document code and article."""
    return {pk: (code, article) for pk, code, article in _rows(*ids)} if ids else {}


@prepared
def _rows(*ids: int) -> QuerySet[Fragment, tuple[int, str, str]]:
    return (
        Fragment.objects.filter(pk__in=ids).order_by().values_list("pk", "edition__document__code", "article")
    )
