"""Calls to the ministry's API, within its rate limit."""

import json
import time
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import requests

from core.errors import Refused

PAGE_SIZE = 50
_QUOTA = b"API calls quota exceeded"


@dataclass(frozen=True)
class Pace:
    calls: int = 20
    window: float = 5  # seconds in which the ministry allows that many calls
    timeout: float = 60  # seconds of silence
    pauses: tuple[float, ...] = (1, 4, 15)  # seconds before each retry


class CallFailed(Refused):
    """One call gave nothing usable. Others may."""


class ShutOut(Refused):
    """The API will not serve this client now, so no other call is worth making."""


class Client:
    def __init__(self, base: str, pace: Pace) -> None:
        self._base, self._pace = base.rstrip("/"), pace
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "Taraza"
        self._ended: deque[float] = deque(maxlen=pace.calls)

    def close(self) -> None:
        self._session.close()

    def pages(self, filters: Mapping[str, str]) -> Iterator[tuple[list[Any], int]]:
        """Each page's rows, with the number of rows on all pages."""
        number = listed = 0
        while True:
            number += 1
            query = {"pageNumber": number, "pageSize": PAGE_SIZE}
            page = self._call("GetDocuments", query, filters) or {}
            rows, total = page.get("data") or [], page.get("totalResultsCount")
            if not isinstance(rows, list) or not isinstance(total, int):
                raise CallFailed(f"GetDocuments gave no list on page {number}. Check the API's address.")
            if not rows and listed < total:
                raise CallFailed(f"GetDocuments ended after {listed} of {total} acts.")
            yield rows, total
            if (listed := listed + len(rows)) >= total:
                return

    def document(self, code: str) -> dict[str, Any] | None:
        return self._call("GetDocument", {"DocumentCode": code})

    def edition(self, edition_id: str, language: str) -> dict[str, Any] | None:
        return self._call(
            "GetEdition", {"editionId": edition_id, "lang": {"ky": "kg"}.get(language, language)}
        )

    def _call(
        self, name: str, query: Mapping[str, Any], body: Mapping[str, str] | None = None
    ) -> dict[str, Any] | None:
        """The reply's object, or None where the API has no such thing."""
        pauses = iter(self._pace.pauses)
        while True:
            over_quota = False
            try:
                reply = self._send(name, query, body)
            except requests.Timeout:
                fault = f"gave no answer in {self._pace.timeout:g} s"
            except requests.RequestException as error:
                fault = f"could not be reached at {self._base} ({type(error).__name__})"
            else:
                over_quota = reply.status_code == 429 or _QUOTA in reply.content[:40]
                if not over_quota and reply.status_code < 500:
                    return _content(name, reply)
                fault = f"answered HTTP {reply.status_code}"
            pause = next(pauses, None)
            if pause is None and over_quota:
                raise ShutOut(
                    "The API's quota stays used up. Something else at your address may be calling it."
                )
            if pause is None:
                raise CallFailed(f"{name} {fault}, {len(self._pace.pauses) + 1} times.")
            time.sleep(max(pause, self._pace.window) if over_quota else pause)

    def _send(self, name: str, query: Mapping[str, Any], body: Mapping[str, str] | None) -> requests.Response:
        # Counted from each call's end, since only by then has the server certainly counted it.
        if len(self._ended) == self._pace.calls:
            time.sleep(max(0, self._ended[0] + self._pace.window - time.monotonic()))
        try:
            return self._session.request(
                "GET" if body is None else "POST",
                f"{self._base}/{name}",
                params=query,
                json=body,
                timeout=self._pace.timeout,
                allow_redirects=False,
            )
        finally:
            self._ended.append(time.monotonic())


def _content(name: str, reply: requests.Response) -> dict[str, Any] | None:
    if reply.status_code == 403:
        raise ShutOut(
            "The API answered HTTP 403. The ministry does not serve every network; ask it for access."
        )
    if reply.status_code in (204, 404):
        return None
    if reply.status_code != 200:
        raise CallFailed(f"{name} answered HTTP {reply.status_code}.")
    try:
        content = json.loads(reply.content)
    except RecursionError, ValueError:
        content = ""
    if content is not None and not isinstance(content, dict):
        raise CallFailed(
            f"{name} answered with no JSON object: {reply.content[:60].decode(errors='replace')!r}."
        )
    return content
