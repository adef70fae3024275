"""Who belongs to a set. To anyone else but an admin, the set does not exist."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import RelevanceSet
from core import audit
from core.accounts import require_admin
from core.models import User


def admits(user_id: Any, to_set: str) -> Q:
    """A filter on rows whose field `to_set` holds a set's id. An admin sees every set, to manage it."""
    member = RelevanceSet.members.through.objects.filter(relevanceset=OuterRef(to_set), user=user_id)
    return Q(Exists(member)) | Q(Exists(User.objects.filter(pk=user_id, is_admin=True)))


def sets_of(user: User) -> QuerySet[RelevanceSet]:
    return RelevanceSet.objects.filter(admits(user.pk, "pk"))


def left_out() -> QuerySet[User]:
    """People who can do nothing until an admin adds them to a set."""
    return User.objects.filter(is_active=True, is_admin=False, sets=None)


@transaction.atomic
def add(actor: User | None, relevance_set: RelevanceSet, people: Iterable[User]) -> None:
    require_admin(actor)
    audit.lock(relevance_set.chain)
    if new := set(people) - set(relevance_set.members.all()):
        relevance_set.members.add(*new)
        audit.record(relevance_set.chain, actor, "members.added", relevance_set.chain, after=_named(new))


@transaction.atomic
def remove(actor: User | None, relevance_set: RelevanceSet, person: User) -> None:
    """Their verdicts and sign-offs stay, and so do their slots, until an admin reassigns those."""
    require_admin(actor)
    audit.lock(relevance_set.chain)
    if relevance_set.members.contains(person):
        relevance_set.members.remove(person)
        audit.record(
            relevance_set.chain, actor, "member.removed", relevance_set.chain, before=_named([person])
        )


def _named(people: Iterable[User]) -> dict[str, str]:
    return {"members": ", ".join(sorted(person.username for person in people))}
