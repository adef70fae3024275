"""Runs of one release, compared."""

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import filename, find_release
from annotation.models import Release
from core.api.errors import ERRORS
from core.api.input import checked
from core.api.views import DOWNLOAD, HTML, ApiView, download
from evaluation import comparing
from evaluation.api.finding import find_run
from evaluation.figures import measures
from evaluation.models import Run
from evaluation.views import reports


class ChosenRunsSerializer(serializers.Serializer):
    runs = serializers.RegexField(
        "^[0-9]{1,18}(,[0-9]{1,18})*$", max_length=200, help_text="Ids, as in `1,2,3`. The first is the base."
    )


class ComparisonSerializer(ChosenRunsSerializer):
    measures = serializers.CharField(
        default=",".join(measures.LEADING), help_text="Names, with commas between."
    )


def _runs(release: Release, ids: str) -> list[Run]:
    return [find_run(release, int(pk)) for pk in ids.split(",")]


class ComparisonView(ApiView):
    @extend_schema(
        operation_id="comparison",
        summary="Differences from the first run, with intervals, tests and a verdict on each",
        parameters=[ComparisonSerializer],
        responses={200: OpenApiTypes.OBJECT, **ERRORS},
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        release, asked = (
            find_release(self.actor, slug, number),
            checked(ComparisonSerializer, request.query_params),
        )
        names = measures.canonical(asked["measures"].split(","))
        return Response(comparing.compare(_runs(release, asked["runs"]), names))


class ComparisonReportView(ApiView):
    @extend_schema(
        operation_id="comparison_report",
        summary="A comparison as one self-contained HTML file",
        parameters=[ChosenRunsSerializer],
        responses={(200, HTML): str, **DOWNLOAD},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release, asked = (
            find_release(self.actor, slug, number),
            checked(ChosenRunsSerializer, request.query_params),
        )
        report = reports.of_comparison(_runs(release, asked["runs"]))
        return download(request, report.encode(), filename(release, "comparison.html"))
