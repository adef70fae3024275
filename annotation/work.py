"""What waits for a person, most urgent first."""

from dataclasses import dataclass
from typing import Any

from django.db.models import (
    BigIntegerField,
    BooleanField,
    CharField,
    Exists,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
)
from django.db.models.functions import Cast, Coalesce, Concat
from django.db.models.lookups import IsNull
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import Candidate, Comment, Judgment, Ownership, Query, Slot
from annotation.steps import REVIEWING, State
from core.models import AuditEvent, User
from core.prepared import prepared

# In order of urgency.
KINDS = {
    "returned": (_("Returned to you"), _("See what to mend")),
    "dispute": (_("Disputes that wait for your answer"), _("Answer the dispute")),
    "judging": (_("Judging"), _("Continue judging")),
    "review": (_("Waiting for your review"), _("Review the query")),
    "draft": (_("Drafts"), _("Finish the draft")),
    "open": (_("Open slots"), _("Write a query")),
}
SHOWN_QUERIES, SHOWN_SLOTS = 100, 6


@dataclass(frozen=True)
class Task:
    kind: str
    slot: Slot
    query: Query | None
    url: str

    @property
    def heading(self) -> str:
        return str(KINDS[self.kind][0])

    @property
    def action(self) -> str:
        return str(KINDS[self.kind][1])


def tasks(user: User) -> list[Task]:
    if not user.is_annotator:
        return []
    found = sorted(_on_queries(user), key=lambda task: list(KINDS).index(task.kind))
    return found + [Task("open", slot, None, slot.get_absolute_url()) for slot in _open_slots(user)]


def waiting(request: HttpRequest) -> dict[str, Any]:
    """A context processor: how many queries wait for this person. Counted only where a page shows it."""

    def count() -> int:
        user = request.user
        return len(_on_queries(user)) if isinstance(user, User) and user.is_annotator else 0

    return {"waiting": count}


def _on_queries(user: User) -> list[Task]:
    return [task for query in _queries(user.pk) if (task := _task(user, query))]


def _task(user: User, query: Query) -> Task | None:
    facts = vars(query)
    owner = query.slot.owner_id == user.pk
    judge = False
    if query.state == State.DRAFT:
        kind = "draft"
    elif query.state == State.JUDGING:
        kind = "returned" if query.submitted else "judging"
        judge = facts["unjudged"] and not query.submitted
    elif not owner and (facts["unreviewed"] or query.in_blind_pass or query.state == State.IN_REVIEW):
        kind, judge = "review", facts["unreviewed"]
    elif facts["owners_turn" if owner else "reviewers_turn"]:
        kind = "dispute"
    else:
        return None
    return Task(kind, query.slot, query, reverse("workbench" if judge else "query", args=[query.pk]))


@prepared
def _queries(user: int) -> QuerySet[Query]:
    """The person's own queries and those they may review: drafts last, else the last touched first."""
    owned = Exists(Ownership.objects.filter(query=OuterRef("pk"), user=user))
    to_write = Q(slot__owner=user, state__in=[State.DRAFT, State.JUDGING, State.DISPUTED])
    to_take = Q(slot__owner=None, state=State.DRAFT) & ~Q(slot__reviewer=user)
    to_review = (Q(slot__reviewer=user) | Q(slot__reviewer=None)) & Q(state__in=REVIEWING) & ~owned

    pool = Candidate.objects.filter(query=OuterRef("pk"))
    standing = Judgment.objects.filter(candidate=OuterRef("pk"), confirmed=True).exclude(verdict="")
    first, second = standing.filter(role=Judgment.Role.OWNER), standing.filter(role=Judgment.Role.REVIEWER)
    needs_second = (
        Q(query__blind=True) | Q(disputed=True) | _any(first.filter(verdict=Judgment.Verdict.RELEVANT))
    )
    speakers = Comment.objects.filter(candidate=OuterRef("pk")).order_by("-pk").values("author")
    threads = pool.filter(disputed=True).alias(last_word=_first_or_zero(speakers))
    subject = Concat(Value("query:"), Cast(OuterRef("pk"), CharField()))
    touches = AuditEvent.objects.filter(subject=subject, actor=user).order_by("-pk").values("pk")
    return (
        Query.objects.filter(to_write | to_take | to_review, slot__language__readers=user, set__members=user)
        .filter(state__in=[State.DRAFT, State.JUDGING, *REVIEWING])  # so that an index skips the finished
        .annotate(
            unjudged=_any(pool.filter(~Exists(first))),
            unreviewed=_any(pool.filter(needs_second, ~Exists(second))),
            owners_turn=_any(threads.exclude(last_word=OuterRef("slot__owner"))),
            reviewers_turn=_any(threads.filter(last_word=OuterRef("slot__owner"))),
            touched=_first_or_zero(touches),
        )
        .select_related("set", "slot__set")
        .defer("proposals", "closest_articles", "set__envelope", "slot__set__envelope")
        .order_by(ExpressionWrapper(Q(state=State.DRAFT), BooleanField()), "-touched", "slot")[:SHOWN_QUERIES]
    )


def _open_slots(user: User) -> QuerySet[Slot]:
    """Those assigned to the person, then those that anyone may take."""
    empty = Slot.objects.filter(
        ~Exists(Query.objects.live().filter(slot=OuterRef("pk"))), retired=False, set__members=user
    )
    mine = empty.filter(Q(owner=user) | Q(owner=None), language__readers=user).exclude(reviewer=user)
    assigned_first = F("owner_id").asc(nulls_last=True)
    return mine.select_related("set").order_by(assigned_first, "set_id", "number", "-language_id")[
        :SHOWN_SLOTS
    ]


def _any(rows: QuerySet[Any, Any]) -> IsNull:
    """For EXISTS, PostgreSQL may read the whole table once, forgetting that only a page of rows will ask."""
    return IsNull(Subquery(rows.values("pk")[:1]), False)


def _first_or_zero(ids: QuerySet[Any, Any]) -> Coalesce:
    return Coalesce(Subquery(ids[:1]), 0, output_field=BigIntegerField())
