"""A person's HTTP session. It is light, because the clients share the cores with the server."""

import gzip
import json
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode

HOST = "127.0.0.1"


class Failed(Exception):
    """The server answered with an error."""


class Client:
    def __init__(self, port: int, *, keep_alive: bool) -> None:
        self.url = f"http://{HOST}:{port}"
        self.cookies = SimpleCookie()
        self.location = ""  # where the last reply redirected to
        self._connection = HTTPConnection(HOST, port, timeout=120)
        self._keep_alive = keep_alive

    def get(self, path: str) -> bytes:
        return self._call("GET", path, None, {})

    def post(self, path: str, **fields: object) -> bytes:
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._call("POST", path, urlencode(fields, doseq=True).encode(), form)

    def post_json(self, path: str, content: object) -> Any:
        body = json.dumps(content, ensure_ascii=False).encode()
        return json.loads(self._call("POST", path, body, {"Content-Type": "application/json"}) or "null")

    def submit(self, path: str, **fields: object) -> None:
        """Open a page for its CSRF cookie, then post its form."""
        self.get(path)
        self.post(path, **fields)

    def close(self) -> None:
        """The next call connects again."""
        self._connection.close()

    def _call(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        headers["Accept-Encoding"] = "gzip"
        headers["Cookie"] = "; ".join(f"{name}={held.coded_value}" for name, held in self.cookies.items())
        if token := self.cookies.get("csrftoken"):
            headers["X-CSRFToken"] = token.value
        self._connection.request(method, path, body, headers)
        response = self._connection.getresponse()
        content = response.read()
        if not self._keep_alive:
            self.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        self.location = response.headers.get("Location", "")
        if response.status >= 400:
            raise Failed(f"{method} {path}: HTTP {response.status}")
        return gzip.decompress(content) if response.headers["Content-Encoding"] == "gzip" else content
