"""Queries: their wording, need and state. Pools, verdicts and sign-off exist only on the pages."""

from dataclasses import asdict, fields
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import drafting, policy
from annotation.api.finding import find_set
from annotation.api.slots import InsiderView, find_slots
from annotation.drafting import Need
from annotation.models import Query, Slot
from annotation.models.queries import MAX_TEXT, MAX_WORDING
from annotation.screening import Unanswered
from core.api.errors import ERRORS, WRITE_ERRORS
from core.api.input import Body, checked
from core.errors import Refused

FILTERS = {"state": "state", "language": "slot__language"}


class QuerySerializer(serializers.ModelSerializer):
    slot = serializers.CharField(source="slot.code")
    language = serializers.CharField()
    origin = serializers.CharField(allow_blank=True, help_text="As on entry, or `sample` in the demo's data.")
    withdrawal_reason = serializers.SerializerMethodField(
        help_text="Empty for one who is blind to the query."
    )

    class Meta:
        model = Query
        fields = [
            *("id", "slot", "language", "state", "revision", "wording"),
            *("need", "origin", "kind", "law", "public_only", "locked_at", "withdrawal_reason"),
        ]

    def get_withdrawal_reason(self, query: Any) -> str:
        return "" if query.unseen else query.withdrawal_reason  # A reason may well name a verdict.


class QueryFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Query.State.values, required=False)
    language = serializers.CharField(required=False)


class _Screened(Body):
    answered = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Keys of the warnings that a person has read."
    )


class _Draft(_Screened):
    need = serializers.CharField(max_length=MAX_TEXT, required=False, allow_blank=True)
    origin = serializers.ChoiceField([Query.Origin.REAL_USER, Query.Origin.NATIVE_SPEAKER], required=False)
    kind = serializers.ChoiceField(Query.Kind.choices, required=False)
    law = serializers.ChoiceField(Query.Law.choices, required=False)
    public_only = serializers.BooleanField(required=False, help_text="The query uses no closed material.")
    lock = serializers.BooleanField(default=False, help_text="Fix the wording for good, and fill the pool.")

    def validate_need(self, need: str) -> str:
        return need.replace("\r\n", "\n")  # As the page stores it, or saving it there would change it.


class NewQuerySerializer(_Draft):
    slot = serializers.CharField(help_text="An open slot, such as ru-01.")
    wording = serializers.CharField(max_length=MAX_WORDING)


class QueryChangeSerializer(_Draft):
    revision = serializers.IntegerField(help_text="As read. If it is stale, the reply is 409.")
    wording = serializers.CharField(max_length=MAX_WORDING, required=False)


class WithdrawalSerializer(_Screened):
    revision = serializers.IntegerField()
    reason = serializers.CharField(max_length=MAX_TEXT)


class _QueryView(InsiderView):
    serializer_class = QuerySerializer

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Unanswered):
            lines = (" ".join([doubt.key, *doubt.text.split()]) for doubt in error.doubts)
            error = ParseError("\n".join(lines), "unanswered")
        return super().handle_exception(error)

    def queries(self, slug: str) -> QuerySet[Query]:
        unseen = Exists(policy.blind_to(self.actor).filter(pk=OuterRef("pk")))
        return (
            find_set(self.actor, slug)
            .queries.select_related("slot")
            .annotate(unseen=unseen)
            .order_by("slot", "pk")
        )

    def find(self, slug: str, pk: int) -> Query:
        if query := self.queries(slug).filter(pk=pk).first():
            return query
        raise NotFound(_("The set has no such query."))

    def save_draft(self, place: Slot | Query, values: dict[str, Any]) -> Query:
        need = _take_need(values)
        return drafting.save_draft(self.actor, place, values.pop("wording"), need, **values)


class QueriesView(_QueryView):
    @extend_schema(
        operation_id="queries",
        summary="A set's queries, the withdrawn ones too",
        parameters=[QueryFilterSerializer],
        responses={200: QuerySerializer(many=True), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> Response:
        queries, wanted = self.queries(slug), checked(QueryFilterSerializer, request.query_params)
        return self.page(queries.filter(**{FILTERS[name]: value for name, value in wanted.items()}))

    @extend_schema(
        operation_id="create_query",
        summary="Start a query in an open slot",
        request=NewQuerySerializer,
        responses={201: QuerySerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str) -> Response:
        relevance_set, values = find_set(self.actor, slug), checked(NewQuerySerializer, request.data)
        [slot] = find_slots(relevance_set, [values.pop("slot")])
        return self.one(self.find(slug, self.save_draft(slot, values).pk), 201)


class QueryView(_QueryView):
    @extend_schema(operation_id="query", summary="A query", responses={200: QuerySerializer, **ERRORS})
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return self.one(self.find(slug, pk))

    @extend_schema(
        operation_id="change_query",
        summary="Change or lock a draft, or change a locked query's need",
        description="A changed need sends every verdict back for confirmation, and voids a sign-off.",
        request=QueryChangeSerializer,
        responses={200: QuerySerializer, **WRITE_ERRORS},
    )
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        query = self.find(slug, pk)
        fixed = {"wording": query.wording, "public_only": query.public_only}
        values: dict[str, Any] = fixed | asdict(Need.of(query)) | checked(QueryChangeSerializer, request.data)
        values["answered"] += query.answered_warnings
        if not query.locked_at:
            self.save_draft(query, values)
        elif any(values[name] != held for name, held in fixed.items()):
            raise Refused(_("Only the need of a locked query can change. Withdraw it and enter it again."))
        else:
            drafting.change_need(
                self.actor, query, values["revision"], _take_need(values), values["answered"]
            )
        return self.one(self.find(slug, pk))


class WithdrawView(_QueryView):
    @extend_schema(
        operation_id="withdraw_query",
        summary="Withdraw a query, which opens its slot again",
        request=WithdrawalSerializer,
        responses={200: QuerySerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        drafting.withdraw(self.actor, self.find(slug, pk), **checked(WithdrawalSerializer, request.data))
        return self.one(self.find(slug, pk))


def _take_need(values: dict[str, Any]) -> Need:
    return Need(**{field.name: values.pop(field.name, "") for field in fields(Need)})
