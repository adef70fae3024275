"""Loading what a page is about, for someone who may see it."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation import membership, policy
from annotation.models import Query, RelevanceSet
from core.errors import Forbidden
from core.models import User


def require_insider(user: User) -> None:
    """Work in progress is closed to those who only tune the search: they get it once it is frozen."""
    if not (user.is_annotator or user.is_admin):
        raise Forbidden(_("Only annotators and admins see queries before they are released."))


def role_in(user: User, query: Query) -> str:
    """Nobody has one in a withdrawn query: its slot's people may be new, and its verdicts not theirs."""
    return "" if query.state == Query.State.WITHDRAWN else policy.role(user, query)


def load_query(user: User, pk: int) -> Query:
    require_insider(user)
    admitted = Query.objects.filter(membership.admits(user.pk, "set"))
    return get_object_or_404(admitted.select_related("set", "slot__owner", "slot__reviewer"), pk=pk)


def load_set(user: User, slug: str) -> RelevanceSet:
    return get_object_or_404(membership.sets_of(user), slug=slug)
