"""A set's slots, and who works on them."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import assignment, progress
from annotation.api.finding import find_set
from annotation.models import RelevanceSet, Slot
from annotation.views.access import require_insider
from core.api.errors import ERRORS, WRITE_ERRORS
from core.api.input import Body, checked
from core.api.views import ApiView
from core.errors import Refused
from core.models import User

FILTERS = {
    "state": "state",
    "language": "language",
    "owner": "owner__username",
    "reviewer": "reviewer__username",
}


class InsiderView(ApiView):
    def admit(self, user: User) -> None:
        require_insider(user)


def find_slots(relevance_set: RelevanceSet, codes: Sequence[str]) -> list[Slot]:
    offered = {slot.code: slot for slot in relevance_set.slots.filter(retired=False)}
    wanted = dict.fromkeys(codes)
    if unknown := [code for code in wanted if code not in offered]:
        raise Refused(*(_("The set has no slot “%(slot)s”.") % {"slot": code} for code in unknown))
    return [offered[code] for code in wanted]


class SlotSerializer(serializers.Serializer):
    id = serializers.CharField(source="code", help_text="Such as ru-01.")
    language = serializers.CharField(source="language_id")
    state = serializers.ChoiceField(list(progress.STATES))
    owner = serializers.CharField(source="owner.username", allow_null=True)
    reviewer = serializers.CharField(source="reviewer.username", allow_null=True)
    query = serializers.IntegerField(source="live_query", allow_null=True, help_text="Its live query's id.")


class SlotFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(list(progress.STATES), required=False)
    language = serializers.CharField(required=False)
    owner = serializers.CharField(required=False, help_text="A username.")
    reviewer = serializers.CharField(required=False, help_text="A username.")


class SomeSlotsSerializer(Body):
    slots = serializers.ListField(child=serializers.CharField(), min_length=1, help_text="Ids such as ru-01.")


class AssignmentSerializer(SomeSlotsSerializer):
    owner = serializers.CharField(required=False, allow_null=True, help_text="A username; null for nobody.")
    reviewer = serializers.CharField(
        required=False, allow_null=True, help_text="Left out, it stays as it is."
    )

    def validate_owner(self, username: str | None) -> User | None:
        person = User.objects.filter(username=username).first()
        if username and not person:
            raise serializers.ValidationError(_("Nobody has this username."))
        return person

    validate_reviewer = validate_owner


class SlotsView(InsiderView):
    serializer_class = SlotSerializer

    @extend_schema(
        operation_id="slots",
        summary="A set's slots, with their states and people",
        parameters=[SlotFilterSerializer],
        responses={200: SlotSerializer(many=True), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> Response:
        slots = progress.slots(find_set(self.actor, slug)).select_related("owner", "reviewer")
        wanted = checked(SlotFilterSerializer, request.query_params)
        return self.page(slots.filter(**{FILTERS[name]: value for name, value in wanted.items()}))


class AssignView(InsiderView):
    @extend_schema(
        operation_id="assign",
        summary="Set the owner, the reviewer or both on all these slots, or on none",
        request=AssignmentSerializer,
        responses={204: None, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str) -> Response:
        relevance_set, values = find_set(self.actor, slug), checked(AssignmentSerializer, request.data)
        assignment.assign_many(self.actor, find_slots(relevance_set, values.pop("slots")), values)
        return Response(status=204)


class BalanceView(InsiderView):
    @extend_schema(
        operation_id="balance",
        summary="Fill these slots' empty places with the readers who have least to do",
        request=SomeSlotsSerializer,
        responses={204: None, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str) -> Response:
        relevance_set, values = find_set(self.actor, slug), checked(SomeSlotsSerializer, request.data)
        assignment.balance(self.actor, find_slots(relevance_set, values["slots"]))
        return Response(status=204)
