"""A Chromium tab with an empty cache, a logged-in person, a stopwatch and a count of bytes."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.client import HOST, Client

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text("utf-8")
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        sys.exit("Chromium is not on PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=LOOPBACK_ONLY) as browser,
    ):
        yield browser


class Tab:
    def __init__(self, browser: Browser, client: Client, usable: str, delay_ms: int = 0) -> None:
        """`usable` is a JavaScript function. Each page that is opened is timed until it holds."""
        self._context = browser.new_context(base_url=client.url, viewport={"width": 1366, "height": 768})
        self._context.add_cookies(
            [{"name": name, "value": held.value, "url": client.url} for name, held in client.cookies.items()]
        )
        self._context.add_init_script(f"{STOPWATCH}; if (window === top) stopwatch.watch({usable});")
        self.page = self._context.new_page()
        self.requested: list[str] = []
        self._received: list[tuple[float, int]] = []
        self._epoch = self._stopped = 0.0
        devtools = self._context.new_cdp_session(self.page)
        devtools.on("Network.requestWillBeSent", self._sent)
        devtools.on("Network.loadingFinished", self._finished)
        devtools.send("Network.enable")
        if delay_ms:
            unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
            devtools.send("Network.emulateNetworkConditions", {"latency": delay_ms, **unlimited})

    def __enter__(self) -> Tab:
        return self

    def __exit__(self, *exception: object) -> None:
        self._context.close()

    def open(self, path: str) -> float:
        """Milliseconds from the start of the navigation until the page is usable."""
        self.page.goto(path, wait_until="commit")
        return self.elapsed()

    def settle(self) -> None:
        self.page.wait_for_load_state("networkidle")

    def watch(self, test: str) -> None:
        self.page.evaluate(f"() => stopwatch.watch({test})")

    def elapsed(self) -> float:
        """Milliseconds from the last key or click to the frame that was watched for."""
        result = self.page.evaluate("() => stopwatch.result")
        self._stopped = result["at"] / 1000
        return result["ms"]

    def received(self) -> tuple[int, int]:
        """Bytes on the wire, headers included: until the stopwatch last stopped, and in all."""
        early = sum(size for at, size in self._received if self._epoch + at <= self._stopped)
        return early, sum(size for at, size in self._received)

    def _sent(self, event: dict[str, Any]) -> None:
        self.requested.append(event["request"]["url"])
        self._epoch = event["wallTime"] - event["timestamp"]

    def _finished(self, event: dict[str, Any]) -> None:
        self._received.append((event["timestamp"], event["encodedDataLength"]))
