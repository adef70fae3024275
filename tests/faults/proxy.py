"""A loopback proxy in front of the real OpenSearch, for the faults that no setting of it brings about."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        def forward(body):
            headers = {"Content-Type": self.headers["Content-Type"]}
            url = self.server.target + self.path
            reply = requests.request(self.command, url, data=body, headers=headers, timeout=60)
            self.status = reply.status_code
            return reply.json() if reply.content else {}

        self.status, body = 200, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = next((fault for part, fault in self.server.faults.items() if part in self.path), None)
        if (reply := fault(body, forward) if fault else forward(body)) is None:
            return
        with suppress(ConnectionError):
            self.send_response(self.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    do_GET = do_PUT = do_DELETE = do_HEAD = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def before(target):
    """Its `faults` map a part of a path to `fault(body, forward)`: the reply, or None to hang up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.target, server.faults, server.url = target, {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
