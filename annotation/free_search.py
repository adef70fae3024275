"""Searching outside any query, for engineers and admins."""

from collections.abc import Collection, Sequence

from django.db import transaction

from annotation import pooling, screening
from annotation.models.queries import MAX_WORDING
from core import audit
from core.accounts import require_engineer
from core.errors import Refused
from core.models import User
from search import retrieval
from search.models import SystemVersion
from search.ranking import Question, Ranking


def search(
    actor: User, versions: Sequence[SystemVersion], question: Question, answered: Collection[str] = ()
) -> list[Ranking | Refused]:
    """Each system's answer, or why it gave none."""
    require_engineer(actor)
    screening.screen(question.text, answered, MAX_WORDING)
    pooling.refuse_draft_wording(question.text)
    with transaction.atomic():
        after = {"text": question.text, "systems": [str(version) for version in versions]}
        audit.record(audit.SITE, actor, "search.free", "search", after=after)
    answers: list[Ranking | Refused] = []
    for version in versions:
        try:
            answers.append(retrieval.rank(version, question))
        except Refused as refusal:
            answers.append(refusal)
    return answers
