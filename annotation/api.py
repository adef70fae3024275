"""The API for sets and releases, and what every API view shares."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.urls import path
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import NotFound
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation import bundle, sets
from annotation.models import Release, RelevanceSet
from core.accounts import require_engineer
from core.canonical import sha256
from core.errors import Refused
from core.models import Job, User
from core.tokens import BearerAuthentication

SET_FILE = "relevance-set.json"  # One URL for every release; the file's own name carries the number.
JSON, TEXT, ZIP = "application/json", "text/plain; charset=utf-8", "application/zip"
MEDIA_TYPES = {".json": JSON, ".txt": TEXT, ".trec": TEXT, ".zip": ZIP}
RELEASE = "sets/<slug:slug>/releases/<int:number>/"


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="A permanent name for the cause.")
    detail = serializers.CharField(help_text="The cause in words, one problem a line.")


ERRORS: dict[Any, Any] = dict.fromkeys([401, 403, 404], ErrorSerializer)
DOWNLOAD = {304: OpenApiResponse(description="`If-None-Match` names these bytes."), **ERRORS}


class _AnyAccept(DefaultContentNegotiation):
    """Each URL has one format, so no Accept header is a reason to refuse it."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ApiView(GenericAPIView):
    """Only for engineers and admins: a release would show a blind reviewer the first verdicts."""

    # The session serves the download links on pages. The token comes first, so that a stranger gets 401.
    authentication_classes = [BearerAuthentication, SessionAuthentication]
    content_negotiation_class: Any = _AnyAccept
    metadata_class = None

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        assert isinstance(request.user, User)
        require_engineer(request.user)

    def handle_exception(self, error: Exception) -> Response:
        if isinstance(error, Refused):
            return Response({"code": type(error).__name__.lower(), "detail": str(error)}, error.status)
        response = super().handle_exception(error)
        response.data["code"] = response.data["detail"].code
        return response


def find_release(slug: str, number: int) -> Release:
    releases = Release.objects.select_related("set", "baseline_job")
    if release := releases.filter(set__slug=slug, number=number).first():
        return release
    raise NotFound(_("There is no release v%(number)d of “%(slug)s”.") % {"number": number, "slug": slug})


def download(request: Request, content: bytes, filename: str, *, attachment: bool = True) -> HttpResponseBase:
    """Bytes as they are, with their SHA-256 as the ETag."""
    headers = {
        "Content-Type": MEDIA_TYPES[PurePath(filename).suffix],
        "Content-Disposition": content_disposition_header(attachment, filename),
        "ETag": f'"{sha256(content)}"',
        "Cache-Control": "private, no-cache",
    }
    response = HttpResponse(content, headers=headers)
    return get_conditional_response(request, etag=headers["ETag"], response=response) or response


def filename(release: Release, name: str) -> str:
    return f"{release.set.slug}-v{release.number}-{name}"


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
    releases = ReleaseSerializer(many=True, read_only=True)

    class Meta:
        model = RelevanceSet
        fields = ["slug", "title", "quotas", "releases"]

    def get_quotas(self, relevance_set: RelevanceSet) -> dict[str, int]:
        return sets.quotas_of(relevance_set)


@extend_schema(summary="Sets with their quotas and releases", responses={200: SetSerializer, **ERRORS})
class SetsView(ApiView, ListAPIView):
    queryset = RelevanceSet.objects.prefetch_related("quotas", "releases__baseline_job")
    serializer_class = SetSerializer


class ManifestView(ApiView):
    @extend_schema(
        operation_id="manifest",
        summary="A release's manifest",
        responses={200: OpenApiTypes.OBJECT, **DOWNLOAD},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release = find_release(slug, number)
        content = bytes(release.files.get(name=bundle.MANIFEST).content)
        return download(request, content, filename(release, bundle.MANIFEST), attachment=False)


class FileView(ApiView):
    NAMES = [SET_FILE, bundle.QRELS, bundle.BUNDLE, bundle.EVIDENCE, bundle.MANIFEST]

    @extend_schema(
        operation_id="release_file",
        summary="relevance-set.json, qrels.txt, bundle.zip and the release's other files",
        description="The bytes stored at the freeze. The ETag is their SHA-256.",
        parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH, enum=NAMES)],
        responses={(200, JSON): OpenApiTypes.ANY, (200, TEXT): str, (200, ZIP): bytes, **DOWNLOAD},
    )
    def get(self, request: Request, slug: str, number: int, name: str) -> HttpResponseBase:
        release, numbered = find_release(slug, number), bundle.set_file(number)
        if name in (SET_FILE, numbered):
            return download(request, bytes(release.files.get(name=numbered).content), numbered)
        if name not in self.NAMES:
            raise NotFound(_("A release has these files: %(names)s.") % {"names": ", ".join(self.NAMES)})
        return download(request, bytes(release.files.get(name=name).content), filename(release, name))


urlpatterns = [
    path("sets/", SetsView.as_view(), name="api-sets"),
    path(RELEASE, ManifestView.as_view(), name="api-release"),
    path(f"{RELEASE}<str:name>", FileView.as_view(), name="api-release-file"),
]
