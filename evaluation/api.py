"""The API for baselines and runs. Its URLs take in those of `annotation`, and the description of both."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import include, path
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.generics import ListAPIView
from rest_framework.request import Request

from annotation import api
from annotation.models import Release
from evaluation import baselines
from evaluation.models import Run
from search import trec

NO_BASELINE = {409: OpenApiResponse(api.ErrorSerializer, "`baseline_pending` or `baseline_failed`")}


class NoBaseline(APIException):
    status_code = 409


def _baseline(release: Release) -> Run:
    if run := baselines.of(release):
        return run
    if release.baseline_job.failed:
        message = _("The baseline failed: %(error)s") % {"error": release.baseline_job.error}
        raise NoBaseline(message, "baseline_failed")
    raise NoBaseline(_("The baseline is not ready yet. Ask again in a moment."), "baseline_pending")


class RunSerializer(serializers.ModelSerializer):
    system = serializers.DictField(source="version.describe", read_only=True)
    overall = serializers.DictField(source="report.overall", child=serializers.FloatField(), read_only=True)
    by_language = serializers.DictField(
        source="report.by_language",
        child=serializers.DictField(child=serializers.FloatField()),
        read_only=True,
    )

    class Meta:
        model = Run
        fields = [
            *("id", "is_baseline", "created_at", "system"),
            *("corpus_fingerprint", "index_fingerprint", "overall", "by_language"),
        ]


@extend_schema(
    summary="A release's runs, the baseline first",
    responses={200: RunSerializer, **api.ERRORS, **NO_BASELINE},
)
class RunsView(api.ApiView, ListAPIView):
    queryset = Run.objects.select_related("version__system").defer("results")
    serializer_class = RunSerializer

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(release=_baseline(api.find_release(**self.kwargs)).release_id)


class BaselineJsonView(api.ApiView):
    @extend_schema(
        operation_id="baseline_json",
        summary="The baseline's evaluation JSON",
        description="Measures overall, by language and per query, with each query's top 100.",
        responses={200: OpenApiTypes.OBJECT, **api.DOWNLOAD, **NO_BASELINE},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release = api.find_release(slug, number)
        return api.download(
            request, bytes(_baseline(release).content), api.filename(release, "baseline.json")
        )


class BaselineTrecView(api.ApiView):
    @extend_schema(
        operation_id="baseline_trec",
        summary="The baseline as a TREC run",
        description="Scores fall strictly, so every tool reads the same order.",
        responses={(200, api.TEXT): str, **api.DOWNLOAD, **NO_BASELINE},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release = api.find_release(slug, number)
        run = _baseline(release)
        lines = (
            line
            for query in run.results
            for line in trec.run_lines(query["id"], query["ranking"], str(run.version))
        )
        return api.download(request, "".join(lines).encode(), api.filename(release, "baseline.trec"))


urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api-schema"), name="api-docs"),
    path(f"{api.RELEASE}baseline.json", BaselineJsonView.as_view(), name="api-baseline-json"),
    path(f"{api.RELEASE}baseline.trec", BaselineTrecView.as_view(), name="api-baseline-trec"),
    path(f"{api.RELEASE}runs/", RunsView.as_view(), name="api-runs"),
    path("", include(api)),  # Last, because its file URL takes any name.
]
