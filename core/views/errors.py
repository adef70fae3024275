"""Replies to requests that reached no view, or broke one. They read nothing from the database."""

import sys

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from core import limits, outages
from core.api import errors as api


def refuse(request: HttpRequest, status: int, code: str, problem: str) -> HttpResponse:
    if request.path_info.startswith(api.PREFIX):
        return api.reply(status, code, problem)
    return _page(status, problem)


def throttled(request: HttpRequest, problem: object, seconds: int) -> HttpResponse:
    response = refuse(request, 429, "throttled", str(problem))
    response["Retry-After"] = seconds
    return response


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    return refuse(
        request, 413, "too_large", _("A request may hold up to %(limit)d MiB.") % {"limit": limit >> 20}
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, limits.FORM)
    if isinstance(exception, TooManyFieldsSent | TooManyFilesSent):
        problem = _("A form may hold up to %(fields)d fields and %(files)d files.")
        return refuse(
            request, 413, "too_large", problem % {"fields": limits.FIELDS, "files": limits.FORM_FILES}
        )
    return _page(400, _("The request is malformed, or names an address that this server does not have."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(403, _("You may not open this page."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    problem = _("The form is out of date, or cookies are off. Go back, reload the page and send it again.")
    return _page(403, problem)


def server_error(request: HttpRequest) -> HttpResponse:
    if outages.is_outage(sys.exception()):
        problem = _("The database is down, or a disk is full. Try again soon, or tell your admin.")
        response = refuse(request, 503, "unavailable", problem)
        response["Retry-After"] = 5
        return response
    return _page(500, _("The server failed, and wrote the cause to its log. Try again, or tell your admin."))


def _page(status: int, problem: str) -> HttpResponse:
    context = {"problems": [problem], "LANGUAGE_CODE": get_language()}
    return HttpResponse(render_to_string("error.html", context), status=status)
