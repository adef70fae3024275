"""A set's members, for admins."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import membership
from annotation.api.finding import find_set
from core.accounts import require_admin
from core.api.errors import ERRORS, WRITE_ERRORS
from core.api.views import ApiView
from core.models import User


class MemberSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["username", "name", "is_active", "is_annotator", "is_admin", "is_engineer"]


class _AdminView(ApiView):
    serializer_class = MemberSerializer

    def admit(self, user: User) -> None:
        require_admin(user)


class MembersView(_AdminView):
    @extend_schema(
        operation_id="members",
        summary="A set's members",
        responses={200: MemberSerializer(many=True), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.page(find_set(self.actor, slug).members.all())


class MemberView(_AdminView):
    @extend_schema(
        operation_id="add_member", summary="Add a member", request=None, responses={204: None, **WRITE_ERRORS}
    )
    def put(self, request: Request, slug: str, username: str) -> Response:
        membership.add(self.actor, find_set(self.actor, slug), [_person(username)])
        return Response(status=204)

    @extend_schema(
        operation_id="remove_member", summary="Remove a member", responses={204: None, **WRITE_ERRORS}
    )
    def delete(self, request: Request, slug: str, username: str) -> Response:
        membership.remove(self.actor, find_set(self.actor, slug), _person(username))
        return Response(status=204)


def _person(username: str) -> User:
    if username.isprintable() and (found := User.objects.filter(username=username).first()):
        return found
    raise NotFound(_("Nobody has this username."))
