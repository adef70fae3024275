"""Who may do what to a query, and what they may see of it. No role, an admin's included, is an exception."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Judgment, Query, Slot
from annotation.models.queries import LIVE
from core.errors import Forbidden
from core.models import User
from core.prepared import prepared


def readers(language: str) -> QuerySet[User]:
    return User.objects.filter(is_active=True, is_annotator=True, languages=language)


def annotators(slot: Slot) -> QuerySet[User]:
    """Those who may work in a slot. Even an admin must be a member of its set for that."""
    return readers(slot.language_id).filter(sets=slot.set_id)


def possible_reviewers(query: Query) -> QuerySet[User]:
    return annotators(query.slot).exclude(pk__in=query.ownerships.values("user"))


def works_in(user: User, slot: Slot) -> bool:
    return bool(_annotator(user.pk, slot.language_id, slot.set_id))


@prepared
def _annotator(pk: int, language: str, set_id: int) -> QuerySet[User, int]:
    return readers(language).filter(pk=pk, sets=set_id).values_list("pk", flat=True)


def may_write(user: User, slot: Slot) -> bool:
    """Whether this person may fill a slot: it is theirs, or it is nobody's and they can take it."""
    free = slot.owner_id is None and slot.reviewer_id != user.pk
    return not slot.retired and (free or slot.owner_id == user.pk) and works_in(user, slot)


def owns(user: User, query: Query) -> bool:
    return query.slot.owner_id == user.pk and works_in(user, query.slot)


def why_not_reviewer(user: User, query: Query) -> str:
    if not possible_reviewers(query).filter(pk=user.pk).exists():
        if query.ownerships.filter(user=user).exists():
            return _("You have owned this query, so someone else must review it.")
        return _("Only a member of the set who reads the query's language may review it.")
    if query.slot.reviewer_id not in (None, user.pk):
        return _("Someone else reviews this query.")
    return ""


def role(user: User, query: Query) -> str:
    """The part that this person plays in a query now, or an empty string."""
    if owns(user, query):
        return Judgment.Role.OWNER
    return "" if why_not_reviewer(user, query) else Judgment.Role.REVIEWER


def require_owner(user: User, query: Query) -> None:
    if not owns(user, query):
        raise Forbidden(_("Only the query's owner may do this."))


def require_reviewer(user: User, query: Query) -> None:
    if reason := why_not_reviewer(user, query):
        raise Forbidden(reason)


def require_role(user: User, query: Query) -> str:
    if part := role(user, query):
        return part
    raise Forbidden(_("Only the query's owner or its reviewer may do this."))


def may_steer(user: User, query: Query) -> bool:
    """Withdrawing, reopening and retrying set no verdict, so an admin may do them too."""
    reviews = query.slot.reviewer_id == user.pk and not why_not_reviewer(user, query)
    return user.is_staff or reviews or owns(user, query)


def require_steering(user: User, query: Query) -> None:
    if not may_steer(user, query):
        raise Forbidden(_("Only the query's owner, its reviewer or an admin may do this."))


def blind_to(user: User) -> QuerySet[Query]:
    """Blind queries that this person could yet review, so that they see no verdict nor a hint of one.

    A withdrawn query stays hidden too, since it may be entered again.
    """
    if not (user.is_active and user.is_annotator):
        return Query.objects.none()
    return (
        Query.objects.filter(blind=True, slot__language__readers=user)
        .exclude(state=Query.State.APPROVED)
        .exclude(Q(revealed=True, slot__reviewer=user) & LIVE)
        .exclude(ownerships__user=user)
    )


def sees_verdicts(user: User, query: Query) -> bool:
    return not (query.blind and blind_to(user).filter(pk=query.pk).exists())
