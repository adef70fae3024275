"""The view that all others extend, and serving a file."""

from pathlib import PurePath
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from core.accounts import require_engineer
from core.api.errors import ERRORS, LengthRequired
from core.api.input import JsonParser
from core.canonical import sha256
from core.models import ApiToken, User
from core.tokens import BearerAuthentication

JSON, TEXT, ZIP = "application/json", "text/plain; charset=utf-8", "application/zip"
HTML = "text/html; charset=utf-8"
MEDIA_TYPES = {".json": JSON, ".txt": TEXT, ".trec": TEXT, ".zip": ZIP, ".html": HTML}
MEDIA_TYPES |= {
    ".csv": "text/csv; charset=utf-8",
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".jsonl": "application/x-ndjson",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
DOWNLOAD = {304: OpenApiResponse(description="`If-None-Match` names these bytes."), **ERRORS}


class _AnyAccept(DefaultContentNegotiation):
    """Each URL has one format, so no Accept header is a reason to refuse it."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ApiView(GenericAPIView):
    # The session serves the download links on pages. The token comes first, so that a stranger gets 401.
    authentication_classes = [BearerAuthentication, SessionAuthentication]
    content_negotiation_class: Any = _AnyAccept
    parser_classes: Any = [JsonParser]
    metadata_class = None

    @property
    def actor(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def admit(self, user: User) -> None:
        """Unless a view says otherwise: a release would show a blind reviewer the first verdicts."""
        require_engineer(user)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.admit(self.actor)
        if request.method in SAFE_METHODS or request.method not in self.allowed_methods:
            return
        if isinstance(request.auth, ApiToken) and not request.auth.can_write:
            message = _("This token only reads. Make one that may make changes.")
            raise PermissionDenied(message, "read_only_token")
        length = request.META.get("CONTENT_LENGTH", "")
        if not length and "Transfer-Encoding" in request.headers:  # Django would read it as an empty body.
            raise LengthRequired(_("Send the body with a Content-Length, not in chunks."))

    def one(self, record: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(record).data, status)

    def page(self, records: Any) -> Response:
        shown = self.paginate_queryset(records)
        return self.get_paginated_response(self.get_serializer(shown, many=True).data)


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
