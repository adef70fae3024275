"""One call to an allowed host, and reading values out of its JSON."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import urllib3
from django.utils.translation import gettext as _
from urllib3.exceptions import HTTPError, NewConnectionError, SSLError

from core.canonical import whole
from search.errors import SearchFailed
from search.remote import hosts

SECONDS = 30.0
MAX_MEGABYTES = 64
# OpenSearch answers in part with HTTP 200, and an endpoint may pass such a reply on.
PARTIAL = ("timed_out", "terminated_early", "_shards.failed")


def failed(reason: str) -> SearchFailed:
    """Annotators read this too, so it names no address."""
    return SearchFailed(_("The team's search failed: %(reason)s.") % {"reason": reason})


def malformed(what: str) -> SearchFailed:
    return failed(_("its reply has no usable “%(what)s”") % {"what": what})


def call(method: str, address: str, parameters: Mapping[str, Any], body: object = None) -> Any:
    """The JSON of a whole, successful reply."""
    host, path = hosts.locate(address)
    query = urlencode(parameters, doseq=True, errors="replace")
    try:
        status, content = _exchange(host, method, path + (f"?{query}" if query else ""), body)
    except SSLError as error:
        raise failed(_("no secure connection could be made (%(error)s)") % {"error": error}) from None
    except (HTTPError, TimeoutError) as error:
        # urllib3 counts a refused connection among its timeouts.
        late = isinstance(error, urllib3.exceptions.TimeoutError | TimeoutError)
        if late and not isinstance(error, NewConnectionError):
            raise failed(_("it did not answer in %(seconds)g seconds") % {"seconds": SECONDS}) from None
        raise failed(_("the connection could not be made, or was cut")) from None
    reply = None
    with suppress(ValueError, RecursionError):
        reply = json.loads(content)
    if 300 <= status < 400:
        raise failed(_("it redirects (HTTP %(status)d), and redirects are not followed") % {"status": status})
    if status != 200:
        reason = pick(reply, "error.root_cause.0.reason")  # as OpenSearch explains itself
        raise failed(f"HTTP {status}" + (f", {host.masked(reason)[:300]}" if isinstance(reason, str) else ""))
    if reply is None:
        raise malformed("JSON")
    for sign in PARTIAL:
        if pick(reply, sign):
            raise failed(_("it answered only in part") + f" ({sign})")
    return reply


def _exchange(host: hosts.Host, method: str, target: str, body: object) -> tuple[int, bytearray]:
    """Plain urllib3, because it takes no proxy and no .netrc from the environment."""
    deadline = time.monotonic() + SECONDS
    headers = {"Accept": "application/json", "Content-Type": "application/json", **host.headers}
    with (
        urllib3.PoolManager(ca_certs=host.ca_file, retries=False, timeout=SECONDS) as pool,
        pool.request(
            method,
            host.origin + target,
            body=None if body is None else json.dumps(body),
            headers=headers,
            redirect=False,
            preload_content=False,
        ) as response,
    ):
        content = bytearray()
        while piece := response.read1(2**16, decode_content=True):
            content += piece
            if len(content) > MAX_MEGABYTES * 2**20:
                raise failed(_("its reply is larger than %(limit)d MB") % {"limit": MAX_MEGABYTES})
            if time.monotonic() > deadline:  # The socket's timeout starts again with each byte.
                raise TimeoutError
        return response.status, content


def pick(value: Any, path: str) -> Any:
    """What lies at a dotted path, or None. A key may itself hold dots, and a number picks from a list."""
    if not path:
        return value
    if isinstance(value, list):
        step, _dot, rest = path.partition(".")
        return pick(value[int(step)], rest) if step.isdecimal() and int(step) < len(value) else None
    if isinstance(value, dict):
        for key, inner in value.items():
            if f"{path}.".startswith(f"{key}.") and (found := pick(inner, path[len(key) + 1 :])) is not None:
                return found
    return None


def single(value: Any) -> Any:
    """One value as an index may hold it: alone in a list, or a whole number written as 12345.0."""
    if isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else None
    return whole(value)
