"""Turning away a request that is too large or comes too often, before its body is read."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from math import ceil
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from core import limits
from core.accounts import require_engineer
from core.api.errors import PREFIX
from core.errors import Forbidden
from core.proxy import client_address
from core.views import errors

REMEMBERED = 10_000  # clients, the latest


def takes_files[View: Callable[..., Any]](limit: int) -> Callable[[View], View]:
    """Let engineers and admins send this view a body of up to `limit` bytes."""

    def mark(view: View) -> View:
        vars(view)["body_limit"] = limit
        return view

    return mark


class Pace:
    """A token bucket for each client, in this process's memory so that it costs no query."""

    def __init__(self, rate: float, burst: int) -> None:
        self.step, self.credit = 1 / rate, (burst - 1) / rate
        self.paid_until: OrderedDict[str, float] = OrderedDict()
        self.lock = threading.Lock()

    def wait(self, client: str, now: float) -> float:
        """Seconds until the client may ask again; 0 admits this request, and counts it."""
        with self.lock:
            paid_until = max(self.paid_until.pop(client, now), now)
            wait = max(paid_until - now - self.credit, 0)
            self.paid_until[client] = paid_until if wait else paid_until + self.step
            if len(self.paid_until) > REMEMBERED:
                self.paid_until.popitem(last=False)
        return wait


class AdmissionMiddleware:
    """Stands after the login check and before the CSRF check, which reads the body."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.pace = Pace(limits.REQUESTS_A_SECOND, limits.REQUEST_BURST)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # A cookie or a token as such would not do: a stranger can make up a new one for each request.
        client = request.session.get(SESSION_KEY) or client_address(request)
        if wait := self.pace.wait(client, time.monotonic()):
            problem = _("Too many requests. Wait a moment, then try again.")
            return errors.throttled(request, problem, ceil(wait))
        return self.get_response(request)

    def process_view(self, request: Any, view: Any, *arguments: Any) -> HttpResponse | None:
        limit = limits.API_BODY if request.path_info.startswith(PREFIX) else limits.FORM
        try:
            length = int(request.META.get("CONTENT_LENGTH"))
        except TypeError, ValueError:  # Django then reads no body.
            return None
        if length > limit and hasattr(view, "body_limit"):
            try:
                require_engineer(request.user)
            except Forbidden as refusal:
                return errors.refuse(request, refusal.status, "forbidden", str(refusal))
            limit = view.body_limit
        return errors.too_large(request, limit) if length > limit else None
