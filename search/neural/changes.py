"""What imports have changed since some moment, as the site's audit chain records it."""

import json
from typing import NamedTuple

from django.db.models import QuerySet

from core import audit
from core.models import AuditChain, AuditEvent
from search.models import Document, Fragment


class Change(NamedTuple):
    documents: list[int]
    fragments: list[int]  # all of theirs that are searched now


def position() -> int:
    return AuditChain.objects.filter(name=audit.SITE).values_list("length", flat=True).first() or 0


def any_since(position: int) -> bool:
    return _imports(position).exists()


def since(position: int, limit: int) -> Change | None:
    """None if there is no change, or if it has more fragments than the limit."""
    documents: set[int] = set()
    fragments: set[int] = set()
    for event in list(_imports(position).values_list("pk", flat=True)):
        codes = json.loads(AuditEvent.objects.get(pk=event).after)["documents"]
        changed = Document.objects.filter(code__in=codes).values_list("pk", flat=True)
        documents.update(changed)
        searched = Fragment.objects.filter(edition__document__in=changed, edition__is_latest=True)
        fragments.update(searched.order_by().values_list("pk", flat=True))
        if len(fragments) > limit:
            return None
    return Change(sorted(documents), sorted(fragments)) if documents else None


def _imports(position: int) -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(chain=audit.SITE, position__gt=position, action="corpus.imported")
