"""Sets and their progress, which members read and an admin changes."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation import membership, oversight, progress, sets
from annotation.api.finding import find_set
from annotation.guide_format import DEFAULT_QUOTAS
from annotation.models import Release, RelevanceSet
from annotation.models.sets import MAX_QUOTA
from core.accounts import require_admin
from core.api.errors import ERRORS, WRITE_ERRORS
from core.api.input import Body, checked
from core.api.views import ApiView
from core.models import Job, User

SETTINGS = ["title", "pool_depth", "blind"]


class ReleaseSerializer(serializers.ModelSerializer):
    url = serializers.SerializerMethodField(help_text="The manifest. The files lie under the same URL.")
    baseline = serializers.ChoiceField(Job.State.values, source="baseline_job.state", read_only=True)

    class Meta:
        model = Release
        fields = ["number", "url", "frozen_at", "sha256", "baseline"]

    def get_url(self, release: Release) -> str:
        return reverse("api-release", [release.set.slug, release.number], request=self.context["request"])


class SetSerializer(serializers.ModelSerializer):
    quotas = serializers.SerializerMethodField(help_text="Queries by language code.")
    fingerprint = serializers.SerializerMethodField(help_text="Of the settings, to send with a change.")
    releases = ReleaseSerializer(many=True, read_only=True)

    class Meta:
        model = RelevanceSet
        fields = ["slug", *SETTINGS, "quotas", "fingerprint", "releases"]

    def get_quotas(self, relevance_set: RelevanceSet) -> dict[str, int]:
        return sets.quotas_of(relevance_set)

    def get_fingerprint(self, relevance_set: RelevanceSet) -> str:
        return sets.fingerprint(relevance_set)


class _Settings(Body, serializers.ModelSerializer):
    quotas = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_QUOTA),
        required=False,
        help_text="Queries by language code. A language left out gets none.",
    )


class NewSetSerializer(_Settings):
    members = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Usernames. By default, everyone active now."
    )

    class Meta:
        model = RelevanceSet
        fields = ["slug", *SETTINGS, "quotas", "members"]

    def validate_members(self, usernames: list[str]) -> list[User]:
        people = [person for person in User.objects.all() if person.username in usernames]
        if len(people) < len(set(usernames)):
            raise serializers.ValidationError(_("Nobody has this username."))
        return people


class SetChangeSerializer(_Settings):
    fingerprint = serializers.CharField(
        required=False, help_text="As read. If it is stale, the reply is 409."
    )

    class Meta:
        model = RelevanceSet
        fields = [*SETTINGS, "quotas", "fingerprint"]
        extra_kwargs = {"title": {"required": False}}


class QuotaProgressSerializer(serializers.Serializer):
    language = serializers.CharField(source="language.code")
    size = serializers.IntegerField()
    states = serializers.SerializerMethodField(help_text="How many slots are in each state.")

    def get_states(self, quota: progress.QuotaProgress) -> dict[str, int]:
        return dict.fromkeys(progress.STATES, 0) | {part["state"]: part["count"] for part in quota.bar()}


class ProgressSerializer(serializers.Serializer):
    quotas = QuotaProgressSerializer(many=True)
    unassigned = serializers.IntegerField(help_text="Slots with no owner.")
    ready = serializers.BooleanField(
        help_text="All is approved, and something was signed since the last release."
    )


class WorkloadSerializer(serializers.Serializer):
    person = serializers.CharField(source="person.username")
    to_write = serializers.IntegerField()
    to_review = serializers.IntegerField()
    written = serializers.IntegerField()
    reviewed = serializers.IntegerField()
    minutes = serializers.FloatField()


class _OpenView(ApiView):
    serializer_class: Any = SetSerializer

    def admit(self, user: User) -> None:
        """Any role, as on the list of sets. `sets.save_set` asks for an admin."""


class SetsView(_OpenView):
    @extend_schema(
        summary="Sets with their quotas and releases", responses={200: SetSerializer(many=True), **ERRORS}
    )
    def get(self, request: Request) -> Response:
        return self.page(membership.sets_of(self.actor).prefetch_related("quotas", "releases__baseline_job"))

    @extend_schema(
        operation_id="create_set",
        summary="Create a set",
        request=NewSetSerializer,
        responses={201: SetSerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request) -> Response:
        values = checked(NewSetSerializer, request.data)
        quotas, members = values.pop("quotas", DEFAULT_QUOTAS), values.pop("members", None)
        return self.one(sets.save_set(self.actor, RelevanceSet(**values), quotas, members=members), 201)


class SetView(_OpenView):
    @extend_schema(operation_id="set", summary="A set", responses={200: SetSerializer, **ERRORS})
    def get(self, request: Request, slug: str) -> Response:
        return self.one(find_set(self.actor, slug))

    @extend_schema(
        operation_id="change_set",
        summary="Change a set's settings or quotas",
        request=SetChangeSerializer,
        responses={200: SetSerializer, **WRITE_ERRORS},
    )
    def patch(self, request: Request, slug: str) -> Response:
        relevance_set, values = find_set(self.actor, slug), checked(SetChangeSerializer, request.data)
        shown = values.pop("fingerprint", sets.fingerprint(relevance_set))
        quotas = values.pop("quotas", sets.quotas_of(relevance_set))
        for name, value in values.items():
            setattr(relevance_set, name, value)
        return self.one(sets.save_set(self.actor, relevance_set, quotas, shown))


class ProgressView(_OpenView):
    serializer_class = ProgressSerializer

    @extend_schema(
        operation_id="progress",
        summary="How far a set has come",
        responses={200: ProgressSerializer, **ERRORS},
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.one(progress.overviews(RelevanceSet.objects.filter(pk=find_set(self.actor, slug).pk))[0])


class WorkloadsView(ApiView):
    serializer_class = WorkloadSerializer

    def admit(self, user: User) -> None:
        require_admin(user)

    @extend_schema(
        operation_id="workloads",
        summary="Each annotator's work in a set",
        responses={200: WorkloadSerializer(many=True), **ERRORS},
    )
    def get(self, request: Request, slug: str) -> Response:
        relevance_set = find_set(self.actor, slug)
        return self.page(oversight.workloads(relevance_set, oversight.effort(relevance_set)))
