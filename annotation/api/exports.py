"""A release in other tools' formats."""

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from annotation import exporting
from annotation.api.finding import filename, find_release
from annotation.exchange.exports import WRITERS
from core.api.views import DOWNLOAD, JSON, MEDIA_TYPES, ApiView, download

_BODIES = {".txt": str, ".csv": str, ".tsv": str, ".jsonl": bytes, ".xlsx": bytes}


class ExportView(ApiView):
    @extend_schema(
        operation_id="release_export",
        summary="A release for TREC tools, BEIR, Quepid, Search Relevance Workbench or a spreadsheet",
        description="Made from the release's stored evidence. The ETag is the SHA-256 of the bytes.",
        parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(WRITERS))],
        responses={
            (200, JSON): OpenApiTypes.OBJECT,
            **{(200, MEDIA_TYPES[suffix]): body for suffix, body in _BODIES.items()},
            **DOWNLOAD,
        },
    )
    def get(self, request: Request, slug: str, number: int, name: str) -> HttpResponseBase:
        release = find_release(self.actor, slug, number)
        if name not in WRITERS:
            raise NotFound(_("A release exports to these files: %(names)s.") % {"names": ", ".join(WRITERS)})
        return download(request, WRITERS[name](exporting.released(release)), filename(release, name))
