"""A release's stored files."""

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from annotation import bundle
from annotation.api.finding import filename, find_release
from core.api.views import DOWNLOAD, JSON, TEXT, ZIP, ApiView, download

SET_FILE = "relevance-set.json"  # One URL for every release; the file's own name carries the number.


class ManifestView(ApiView):
    @extend_schema(
        operation_id="manifest",
        summary="A release's manifest",
        responses={200: OpenApiTypes.OBJECT, **DOWNLOAD},
    )
    def get(self, request: Request, slug: str, number: int) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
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
        release, numbered = find_release(self.actor, slug, number), bundle.set_file(number)
        if name in (SET_FILE, numbered):
            return download(request, bytes(release.files.get(name=numbered).content), numbered)
        if name not in self.NAMES:
            raise NotFound(_("A release has these files: %(names)s.") % {"names": ", ".join(self.NAMES)})
        return download(request, bytes(release.files.get(name=name).content), filename(release, name))
