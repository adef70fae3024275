"""Searching outside any query, for engineers and admins."""

from collections.abc import Collection

from django.db import transaction

from annotation import pooling, screening
from annotation.models.queries import MAX_WORDING
from core import audit
from core.accounts import require_engineer
from core.models import User
from search import retrieval
from search.models import SystemVersion


def search(
    actor: User, version: SystemVersion, text: str, answered: Collection[str] = ()
) -> list[retrieval.Hit]:
    require_engineer(actor)
    screening.screen(text, answered, MAX_WORDING)
    pooling.refuse_draft_wording(text)
    with transaction.atomic():
        audit.record(audit.SITE, actor, "search.free", f"system:{version.system.name}", after={"text": text})
    return retrieval.search(version, text)
