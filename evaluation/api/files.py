"""The files of a baseline or a run, and the aliases that scoring one elsewhere needs."""

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import filename, find_release
from core.api.errors import ERRORS, ErrorSerializer
from core.api.views import DOWNLOAD, HTML, TEXT, ApiView, download
from evaluation import assessing, runs
from evaluation.api.finding import NO_BASELINE, find_baseline, find_run
from evaluation.views import reports
from search import aliases

ABOUT_JSON = "Measures overall, by language and per query, with each query's top 100."
ABOUT_TREC = "Scores fall strictly, so every tool reads the same order."


class BaselineJsonView(ApiView):
    @extend_schema(
        operation_id="baseline_json",
        summary="The baseline's evaluation JSON",
        description=ABOUT_JSON,
        responses={200: OpenApiTypes.OBJECT, **DOWNLOAD, **NO_BASELINE},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
        return download(request, bytes(find_baseline(release).content), filename(release, "baseline.json"))


class BaselineTrecView(ApiView):
    @extend_schema(
        operation_id="baseline_trec",
        summary="The baseline as a TREC run",
        description=ABOUT_TREC,
        responses={(200, TEXT): str, **DOWNLOAD, **NO_BASELINE},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
        return download(request, runs.trec(find_baseline(release)), filename(release, "baseline.trec"))


class AliasesView(ApiView):
    @extend_schema(
        operation_id="aliases",
        summary="The aliases that the corpus has now for a release's judged documents",
        description="Each alias with its document's code. `taraza gate` resolves a run file by them.",
        responses={200: {"type": "object", "additionalProperties": {"type": "string"}}, **ERRORS},
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        judged = (
            code
            for query in assessing.labels(find_release(self.actor, slug, number))
            for code in query.grades
        )
        return Response(aliases.of(set(aliases.resolve(judged).values())))


class RunJsonView(ApiView):
    @extend_schema(
        operation_id="run_json",
        summary="A run's evaluation JSON",
        description=ABOUT_JSON,
        responses={200: OpenApiTypes.OBJECT, **DOWNLOAD},
    )
    def get(self, request: Request, slug: str, number: int, pk: int) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
        return download(request, bytes(find_run(release, pk).content), filename(release, f"run-{pk}.json"))


class RunTrecView(ApiView):
    @extend_schema(
        operation_id="run_trec",
        summary="A run in TREC's format",
        description=ABOUT_TREC,
        responses={(200, TEXT): str, **DOWNLOAD, 409: ErrorSerializer},
    )
    def get(self, request: Request, slug: str, number: int, pk: int) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
        return download(request, runs.trec(find_run(release, pk)), filename(release, f"run-{pk}.trec"))


class RunReportView(ApiView):
    @extend_schema(
        operation_id="run_report",
        summary="A run as one self-contained HTML file",
        responses={(200, HTML): str, **DOWNLOAD},
    )
    def get(self, request: Request, slug: str, number: int, pk: int) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
        report = reports.of_run(find_run(release, pk))
        return download(request, report.encode(), filename(release, f"run-{pk}.html"))
