"""Listing runs, making them, and following their jobs."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation.api import find_release
from core.api.errors import ERRORS, WRITE_ERRORS
from core.api.input import Body, JsonParser, checked
from core.api.views import JSON, ApiView
from core.models import Job
from evaluation import holes, running, runs
from evaluation.api.finding import NO_BASELINE, find_baseline, find_run
from evaluation.figures import diagnosis
from evaluation.files import trec_files
from evaluation.models import Run
from search import systems


class RunSerializer(serializers.ModelSerializer):
    url = serializers.SerializerMethodField(help_text="Its files lie under the same URL.")
    system = serializers.DictField()
    overall = serializers.DictField(
        source="means.overall",
        child=serializers.FloatField(),
        allow_null=True,
        help_text="Null unless complete.",
    )
    by_language = serializers.DictField(
        source="means.by_language",
        child=serializers.DictField(child=serializers.FloatField()),
        allow_null=True,
    )
    corpus_fingerprint = serializers.CharField(allow_blank=True, help_text="Empty for an uploaded run.")
    index_fingerprint = serializers.CharField(allow_blank=True)
    origin: Any = serializers.IntegerField(
        source="origin_id", allow_null=True, help_text="Rescored from this run."
    )

    class Meta:
        model = Run
        fields = [
            *("id", "url", "is_baseline", "created_at", "system", "origin", "complete"),
            *("corpus_fingerprint", "index_fingerprint", "overall", "by_language"),
        ]

    def get_url(self, run: Run) -> str:
        return reverse(
            "api-run", [run.release.set.slug, run.release.number, run.pk], request=self.context["request"]
        )


class JobSerializer(serializers.ModelSerializer):
    url = serializers.SerializerMethodField(help_text="Ask it until the state is `done` or `failed`.")
    run = serializers.SerializerMethodField(help_text="Null until it is saved.")
    error = serializers.CharField(allow_blank=True)

    class Meta:
        model = Job
        fields = ["id", "url", "state", "done", "total", "error", "run"]

    def get_url(self, job: Job) -> str:
        place = [job.arguments["slug"], job.arguments["number"], job.pk]
        return reverse("api-job", place, request=self.context["request"])

    @extend_schema_field(RunSerializer(allow_null=True))
    def get_run(self, job: Job) -> Any:
        run = runs.of_job(job) if job.state == Job.State.DONE else None
        return run and RunSerializer(run, context=self.context).data


class StartSerializer(Body):
    system = serializers.CharField(help_text="A system's name. Its latest version is run.")


class RankingsSerializer(Body):
    name = serializers.CharField(help_text="Of the system that made the run.")
    rankings = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        allow_empty=False,
        help_text="Document codes by query id, best first.",
    )


class RunFileSerializer(Body):
    name = serializers.CharField(help_text="Of the system that made the run.")
    file = serializers.FileField(use_url=False, help_text="A TREC run.")


class RescoreSerializer(Body):
    release = serializers.IntegerField(min_value=1, help_text="The number of a later release.")


class HolesSerializer(Body):
    depth = serializers.IntegerField(min_value=1, max_value=running.DEPTH, default=diagnosis.CUT)


class SentSerializer(serializers.Serializer):
    queries = serializers.IntegerField()
    documents = serializers.IntegerField()


def _accepted(request: Request, job: Job) -> Response:
    job.refresh_from_db()
    shown = JobSerializer(job, context={"request": request}).data
    return Response(shown, 202, headers={"Location": shown["url"]})


class RunsView(ApiView):
    serializer_class = RunSerializer

    @extend_schema(
        operation_id="runs",
        summary="A release's runs, the baseline first",
        responses={200: RunSerializer(many=True), **ERRORS, **NO_BASELINE},
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        release = find_baseline(find_release(self.actor, slug, number)).release
        return self.page(release.runs.select_related("version__system"))

    @extend_schema(
        operation_id="start_run",
        summary="Start a run of a system",
        request=StartSerializer,
        responses={202: JobSerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        release, name = (
            find_release(self.actor, slug, number),
            checked(StartSerializer, request.data)["system"],
        )
        return _accepted(request, runs.start(self.actor, release, systems.named(name)))


class UploadView(ApiView):
    serializer_class = RunSerializer
    parser_classes = [JsonParser, MultiPartParser]

    @extend_schema(
        operation_id="upload_run",
        summary="Score and store a run that was made elsewhere",
        request={JSON: RankingsSerializer, MultiPartParser.media_type: RunFileSerializer},
        responses={201: RunSerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        release = find_release(self.actor, slug, number)
        if request.content_type.startswith(MultiPartParser.media_type):
            values = checked(RunFileSerializer, request.data)
            rankings = trec_files.read_sent_run(values["file"].read(), values["file"].name)
        else:
            values = checked(RankingsSerializer, request.data)
            rankings = values["rankings"]
        return self.one(runs.upload(self.actor, release, values["name"], rankings), 201)


class RunView(ApiView):
    serializer_class = RunSerializer

    @extend_schema(
        operation_id="run", summary="A run's mean figures", responses={200: RunSerializer, **ERRORS}
    )
    def get(self, request: Request, slug: str, number: int, pk: int) -> Response:
        return self.one(find_run(find_release(self.actor, slug, number), pk))


class RescoreView(ApiView):
    @extend_schema(
        operation_id="rescore_run",
        summary="Score a run's rankings on a later release",
        request=RescoreSerializer,
        responses={202: JobSerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str, number: int, pk: int) -> Response:
        run = find_run(find_release(self.actor, slug, number), pk)
        later = find_release(self.actor, slug, checked(RescoreSerializer, request.data)["release"])
        return _accepted(request, runs.rescore(self.actor, run, later))


class HolesView(ApiView):
    serializer_class = SentSerializer

    @extend_schema(
        operation_id="send_holes",
        summary="Send a run's unjudged top documents to the owners of their queries",
        request=HolesSerializer,
        responses={200: SentSerializer, **WRITE_ERRORS},
    )
    def post(self, request: Request, slug: str, number: int, pk: int) -> Response:
        run = find_run(find_release(self.actor, slug, number), pk)
        return self.one(holes.send(self.actor, run, **checked(HolesSerializer, request.data)))


class JobsView(ApiView):
    serializer_class = JobSerializer

    @extend_schema(
        operation_id="jobs",
        summary="The jobs of a release's runs that are under way or have failed",
        responses={200: JobSerializer(many=True), **ERRORS},
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(runs.pending(find_release(self.actor, slug, number)))


class JobView(ApiView):
    serializer_class = JobSerializer

    @extend_schema(
        operation_id="job", summary="How far a run has come", responses={200: JobSerializer, **ERRORS}
    )
    def get(self, request: Request, slug: str, number: int, pk: int) -> Response:
        release, job = (
            find_release(self.actor, slug, number),
            Job.objects.filter(kind=Job.Kind.RUN, pk=pk).first(),
        )
        if not job or (job.arguments["slug"], job.arguments["number"]) != (release.set.slug, release.number):
            raise NotFound(_("This release has no job %(id)d.") % {"id": pk})
        return self.one(job)
