"""The team's side, on loopback: a small real HTTP server, and an index in the suite's OpenSearch."""

import json
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import requests
from django.conf import settings

INDEX = "taraza-theirs"  # The store's reset drops every index with this prefix.


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: object


@dataclass
class Raw:
    content: bytes = b"{}"
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(
            self.command, url.path, parse_qs(url.query), self.headers, sent and json.loads(sent)
        )
        self.server.requests.append(request)
        reply = self.server.answer(request)
        reply = reply if isinstance(reply, Raw) else Raw(json.dumps(reply).encode())
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in ({"Content-Length": len(reply.content)} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.content)

    do_GET = do_DELETE = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(certificates=None):
    """Its `answer(request)` gives JSON or a Raw, and its `requests` are all that it got."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], fragments_of("101")
        server.url = f"{'https' if certificates else 'http'}://127.0.0.1:{server.server_port}"
        if certificates:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificates / "server.pem", certificates / "server.key")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def fragments_of(*hits):
    """An endpoint that honours `size`. A bare code stands for a hit with that code."""
    listed = [hit if isinstance(hit, dict) else {"document_code": hit} for hit in hits]
    return lambda request: {"hits": listed[: request.body["size"]]}


def make_certificates(folder):
    """ca.pem, and server.pem with server.key, which that CA signed for 127.0.0.1."""

    def make(name, *options):
        key = [
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:prime256v1",
            "-nodes",
            "-keyout",
            f"{name}.key",
        ]
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.pem", "-subj", f"/CN={name}", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    make("ca", "-addext", "keyUsage=keyCertSign")
    leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    make("server", "-CA", "ca.pem", "-CAkey", "ca.key", *leaf)
    return folder


def opensearch(method, path, **options):
    reply = requests.request(method, f"{settings.OPENSEARCH_URL}/{path}", timeout=60, **options)
    assert reply.ok, reply.text
    return reply.json()


def fill_index(sources, prefix="f"):
    """Their ids are f0, f1 and so on."""
    lines = [line for n, each in enumerate(sources) for line in ({"index": {"_id": f"{prefix}{n}"}}, each)]
    data = "".join(json.dumps(line) + "\n" for line in lines)
    headers = {"Content-Type": "application/x-ndjson"}
    reply = opensearch("POST", f"{INDEX}/_bulk?refresh=true", data=data, headers=headers)
    assert not reply["errors"], reply
