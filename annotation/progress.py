"""How far each set has come."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy as _

from annotation.models import Query, Quota, Release, RelevanceSet, SignOff, Slot
from core.models import Language

OPEN = "open"
STATES: dict[str, Any] = {
    OPEN: _("Open"),
    **{state: label for state, label in Query.State.choices if state != Query.State.WITHDRAWN},
}


@dataclass(frozen=True)
class QuotaProgress:
    language: Language
    size: int
    counts: Counter[str]

    @property
    def approved(self) -> int:
        return self.counts[Query.State.APPROVED]

    def bar(self) -> Iterator[dict[str, Any]]:
        """The segments of a stacked bar, `size` wide, from approved down to open."""
        start = 0
        for state in reversed(STATES):
            count = self.size - self.counts.total() if state == OPEN else self.counts[state]
            if count:
                yield {"state": state, "label": STATES[state], "start": start, "count": count}
            start += count


@dataclass(frozen=True)
class Overview:
    set: RelevanceSet
    quotas: list[QuotaProgress]
    unassigned: int
    release: Release | None  # the latest

    @cached_property
    def ready(self) -> bool:
        """Whether every quota is met, and something was signed since the last release."""
        if any(quota.approved != quota.size for quota in self.quotas):
            return False
        signed = SignOff.objects.filter(query__set=self.set)
        return not self.release or signed.filter(signed_at__gt=self.release.frozen_at).exists()


def slots(relevance_set: RelevanceSet) -> QuerySet[Any]:
    """A set's slots, each with its `state` and the id of its `live_query`."""
    live = Query.objects.live().filter(slot=OuterRef("pk"))
    return relevance_set.slots.filter(retired=False).annotate(
        state=Coalesce(Subquery(live.values("state")), Value(OPEN)), live_query=Subquery(live.values("pk"))
    )


def overviews(sets: QuerySet[RelevanceSet]) -> list[Overview]:
    counts: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    live = Query.objects.live().filter(set__in=sets)
    for set_id, language, state, count in live.values_list("set", "slot__language", "state").annotate(
        Count("pk")
    ):
        counts[set_id, language][state] = count
    quotas = defaultdict(list)
    for quota in Quota.objects.filter(set__in=sets, size__gt=0).select_related("language"):
        quotas[quota.set_id].append(
            QuotaProgress(quota.language, quota.size, counts[quota.set_id, quota.language_id])
        )
    free = Slot.objects.filter(set__in=sets, owner=None, retired=False).order_by()
    unassigned = dict(free.values_list("set").annotate(Count("pk")))
    latest = {
        release.set_id: release for release in Release.objects.filter(set__in=sets).select_related("set")
    }
    return [Overview(of, quotas[of.pk], unassigned.get(of.pk, 0), latest.get(of.pk)) for of in sets]
