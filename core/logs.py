"""Log lines: one JSON object each, or plain text on a terminal.

A URL can hold a query or a one-time link, and an exception's message can quote anything that was typed. So a
request is logged by its route, and an exception by its type and frames.
"""

import json
import logging
import secrets
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse

from core import outages

# What gunicorn says before it quotes a request.
_QUOTING = ("Invalid request", "Error handling request")

log = logging.getLogger(__name__)
_context: ContextVar[Mapping[str, object]] = ContextVar("context")


@contextmanager
def about(**fields: object) -> Iterator[None]:
    """Add fields to whatever this thread logs within the block."""
    token = _context.set({**_context.get({}), **fields})
    try:
        yield
    finally:
        _context.reset(token)


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Gives each request an id, which its reply carries too."""

    def respond(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        request.META["taraza.id"] = request_id = secrets.token_hex(8)
        with about(request_id=request_id):
            response = get_response(request)
        response["X-Request-ID"] = request_id
        if request.resolver_match and request.resolver_match.url_name != "healthz":
            took = round((time.perf_counter() - start) * 1000)
            with about(**_of_request(request), status=response.status_code, ms=took):
                log.info("Answered a request")
        return response

    return respond


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        if not sys.stderr.isatty():
            return json.dumps(entry, default=str)
        time, level, logger, message = map(entry.pop, ("time", "level", "logger", "message"))
        trace = entry.pop("traceback", [])
        fields = "".join(f" {name}={value}" for name, value in entry.items())
        return "\n  ".join([f"{time} {level} {logger}: {message}{fields}", *trace])


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _message(record),
        "pid": record.process,
        **_context.get({}),
    }
    if isinstance(request := getattr(record, "request", None), HttpRequest):  # Django's message has the path.
        status = getattr(record, "status_code", None)
        entry |= {"message": "A request failed", **_of_request(request), "status": status}
    if record.exc_info and (error := record.exc_info[1]):
        entry["error"] = _described(error)
        if not outages.is_outage(error):
            entry["traceback"] = list(_frames(error))
    return entry


def _message(record: logging.LogRecord) -> str:
    if isinstance(record.msg, BaseException):
        return _described(record.msg)
    text = str(record.msg)
    if opening := next(filter(text.startswith, _QUOTING), None):
        return opening
    if record.args and isinstance(record.args, tuple):
        return text % tuple(_described(arg) if isinstance(arg, BaseException) else arg for arg in record.args)
    return record.getMessage()


def _of_request(request: HttpRequest) -> dict[str, object]:
    match = request.resolver_match
    user = getattr(request, "_cached_user", None)  # `request.user` would ask a database that may be down.
    return {
        "request_id": request.META.get("taraza.id"),
        "method": request.method,
        "route": match and f"/{match.route}",
        "user_id": user and user.pk,
    }


def _described(error: BaseException) -> str:
    name = type(error).__name__
    if isinstance(error, OSError):
        return f"{name}: {error.strerror}" if isinstance(error.errno, int) else name
    return f"{name}: {outages.reason(error)}" if outages.is_outage(error) else name


def _frames(error: BaseException) -> Iterator[str]:
    """From the outermost call inwards, and then the same for the error that caused this one."""
    told: traceback.TracebackException | None = traceback.TracebackException.from_exception(error)
    cause: BaseException | None = error
    while told and cause:
        yield from (f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in told.stack)
        yield _described(cause)
        told, cause = told.__cause__ or told.__context__, cause.__cause__ or cause.__context__
