"""One release on a Taraza server."""

import json
import os
import re
import sys
import time
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from core.errors import Refused

TIMEOUT = (10, 120)  # seconds to connect, and between bytes
PAUSE = 0.5


class Server:
    def __init__(self, url: str, slug: str, number: int) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in url or parts.query:
            raise Refused(
                "--url is the server's address, such as https://taraza.example.org, with no password."
            )
        self._token = os.environ.get("TARAZA_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise Refused("Set TARAZA_TOKEN to an API token. `taraza create_token USER` prints one.")
        site = url.rstrip("/").removesuffix("/api/v1")
        self._release = f"{site}/api/v1/sets/{quote(slug, safe='')}/releases/{number}/"

    def get(self, path: str) -> bytes:
        return self._call("GET", path)

    def aliases(self) -> dict[str, str]:
        return json.loads(self.get("aliases.json"))

    def run(self, system: str, wait: int) -> bytes:
        """Start a run, and return its evaluation JSON."""
        job, deadline = json.loads(self._call("POST", "runs/", {"system": system})), time.monotonic() + wait
        print(f"The server is running {system}, as job {job['id']:d}.", file=sys.stderr)
        while job["state"] in ("queued", "running"):
            if time.monotonic() >= deadline:
                raise Refused(f"The run is still {job['state']} after {wait} s. Is the server's worker up?")
            time.sleep(PAUSE)
            # By id, not by the reply's `url`: the token goes only where --url says.
            job = json.loads(self.get(f"jobs/{job['id']:d}/"))
        if not job["run"]:
            raise self._refusal(f"The run failed: {job['error']}")
        return self.get(f"runs/{job['run']['id']:d}/run.json")

    def _call(self, method: str, path: str, body: Any = None) -> bytes:
        url = self._release + path
        try:
            reply = requests.request(
                method, url, json=body, auth=self._sign, timeout=TIMEOUT, allow_redirects=False
            )
        except requests.RequestException as error:
            raise self._refusal(f"{url} did not answer: {error}") from None
        if reply.is_redirect:
            raise self._refusal(
                f"{url} redirects to {reply.headers['Location']}. The token follows no redirect: "
                "give --url the server's own address."
            )
        if reply.status_code >= 300:
            raise self._refusal(f"{url} answered {reply.status_code}: {_cause(reply)}")
        return reply.content

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """As `auth`, since requests lets ~/.netrc overrule a plain header."""
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _refusal(self, message: str) -> Refused:
        """A proxy's reply may quote the request."""
        return Refused(message.replace(self._token, "[token]"))


def _cause(reply: requests.Response) -> str:
    try:
        error = reply.json()
        if error["code"] == "read_only_token":
            return "--system starts a run, so the token must be one made with `taraza create_token --write`."
        return error["detail"]
    except ValueError, KeyError, TypeError:
        return f"{reply.reason}. This is not a reply of Taraza's API."
