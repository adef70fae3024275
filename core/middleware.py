from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from core.errors import Refused


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no form caught as a page with its reasons."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Refused):
            return render(request, "refused.html", {"problems": exception.problems}, status=exception.status)
        return None
