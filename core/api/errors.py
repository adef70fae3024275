"""The API's one shape of error: a permanent `code`, and a `detail` with one problem a line."""

from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings

from core.errors import Refused

PREFIX = "/api/"
REFUSALS = {400: "refused", 403: "forbidden", 409: "conflict", 503: "unavailable"}


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="A permanent name for the cause.")
    detail = serializers.CharField(help_text="The cause in words, one problem a line.")


ERRORS: dict[Any, Any] = dict.fromkeys([400, 401, 403, 404, 429], ErrorSerializer)
WRITE_ERRORS: dict[Any, Any] = ERRORS | dict.fromkeys([409, 411, 413, 415], ErrorSerializer)


class LengthRequired(exceptions.APIException):
    status_code = 411
    default_code = "length_required"


def reply(status: int, code: str, detail: object) -> JsonResponse:
    return JsonResponse(
        {"code": code, "detail": detail}, status=status, json_dumps_params={"ensure_ascii": False}
    )


def handle(error: Exception, context: object) -> JsonResponse | None:
    """DRF's exception handler. What it leaves alone reaches `middleware`."""
    if isinstance(error, Refused):
        return reply(error.status, REFUSALS[error.status], str(error))
    if isinstance(error, exceptions.ValidationError):
        return reply(400, "invalid", "\n".join(_problems(error.detail)))
    if not isinstance(error, exceptions.APIException):
        return None
    response = reply(error.status_code, str(error.get_codes()), error.detail)
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    return response


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Reshapes the errors that Django gives before or around a view: an unknown URL, a bad host, a crash."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path_info.startswith(PREFIX) or isinstance(response, JsonResponse):
            return response
        status = response.status_code
        # A client follows the redirect to the closing slash with a GET, and would think that it had written.
        if status == 404 or (status == 301 and request.method not in ("GET", "HEAD")):
            return reply(404, "not_found", _("The API has no such URL. /api/v1/docs/ lists them all."))
        if status >= 400:
            return reply(status, HTTPStatus(status).name.lower(), HTTPStatus(status).phrase)
        return response

    return respond


def _problems(detail: Any, *place: str) -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _problems(
                inner, *place, *([] if key == api_settings.NON_FIELD_ERRORS_KEY else [str(key)])
            )
    elif isinstance(detail, list):
        for inner in detail:
            yield from _problems(inner, *place)
    else:
        yield f"{'.'.join(place)}: {detail}" if place else str(detail)
