"""Sending the top documents of a run that nobody has judged to the people who own their queries."""

from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import pooling
from annotation.models import Query
from core import audit
from core.accounts import require_engineer
from core.errors import Refused
from core.models import User
from evaluation import running, storing
from evaluation.figures import diagnosis
from evaluation.models import Run


@dataclass(frozen=True)
class Sent:
    queries: int
    documents: int


@transaction.atomic
def send(actor: User | None, run: Run, depth: int = diagnosis.CUT) -> Sent:
    """Leaves out a query that has been withdrawn since, and a document that its pool has by now."""
    require_engineer(actor)
    if not 1 <= depth <= running.DEPTH:
        raise Refused(_("The depth is from 1 to %(limit)d.") % {"limit": running.DEPTH})
    relevance_set = run.release.set
    audit.lock(relevance_set.chain)
    locked = Query.objects.live().filter(set=relevance_set, locked_at__isnull=False)
    live = {(query.language, query.wording): query for query in locked.select_related("set", "slot__owner")}
    answers = storing.answers(run)
    tops = {
        query: {code: answers[row["id"]].fragments.get(code) for code in row["ranking"][:depth]}
        for row in run.results
        if (query := live.get((row["language"], row["query"])))
    }
    added = pooling.add_unjudged(actor, tops)
    sent = Sent(len(added), sum(added))
    if added:
        audit.record(audit.SITE, actor, "holes.sent", f"run:{run.pk}", after={"depth": depth, **vars(sent)})
    return sent
