"""The web server: gunicorn, with the job worker as one more child."""

import gc
import logging
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connections
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger

from core import checkup, first_admin, presence, stalls
from core.errors import Refused

TARAZA = [sys.executable, "-P", "-c", "from config.cli import main; main()"]
GRACE_SECONDS = 10  # for requests, and then for jobs, to finish on a stop
RESTART_SECONDS = 3  # at least, between two starts of the job worker
# Between two collections. At Python's 700, a page's objects grow old while it is made, and soon bring on a
# full collection, which takes a tenth of a second once the caches are filled.
YOUNG_OBJECTS = 50_000
GUNICORN = {
    "workers": 2,
    "worker_class": "gthread",
    "threads": 8,
    "preload_app": True,
    "graceful_timeout": GRACE_SECONDS,
    "limit_request_line": 8190,  # In a URL a Cyrillic letter takes six bytes.
    "control_socket_disable": True,  # It would be made in the user's home folder.
    "loglevel": "warning",
}

log = logging.getLogger(__name__)


def check_port(host: str, port: int) -> None:
    """Refuse an address that cannot be served, before any slow preparation."""
    _listen(host, port).close()


def serve(host: str, port: int, *, worker: bool = True) -> NoReturn:
    """Replace this process with `taraza serve`.

    gunicorn forks, and its workers must not share the indexes and connections that the caller has opened.
    """
    sys.stdout.flush()
    options = [f"--host={host}", f"--port={port}", *([] if worker else ["--no-worker"])]
    os.execve(sys.executable, [*TARAZA, "serve", *options], _environment())


def run(host: str, port: int, *, worker: bool) -> None:
    """Serve a migrated store until a signal comes. Port 0 takes any free port."""
    for finding in checkup.secret_key():
        raise Refused(finding.what, finding.cure)
    listener = _listen(host, port)
    base = settings.TARAZA_URL or _local_url(listener)
    greeting = f"Taraza is at {base}/"
    if first_admin.needed():
        greeting += (
            f"\nThis link creates the first admin, and works once: {base}/setup/{first_admin.token()}/"
        )
    connections.close_all()
    stalls.guarding.set()
    site = _Site(
        bind=f"fd://{listener.detach()}",
        logger_class=_Log,
        when_ready=lambda arbiter: print(greeting, flush=True),
        post_worker_init=lambda child: presence.announce(presence.web()),
    )
    (_MasterWithWorker if worker else _Master)(site).run()


def _environment() -> dict[str, str]:
    """What gives a new process this one's code and store."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TARAZA_HOME": str(settings.TARAZA_HOME)}


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise Refused(f"{port} is not a port. Choose a number up to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded
        raise Refused(f"Cannot listen on {host} port {port}: {error}. Choose another address.") from error


def _local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host not in ("127.0.0.1", "::1"):
        log.warning("Only requests for localhost are answered until TARAZA_URL gives the site's address.")
    return f"http://[::1]:{port}" if ":" in host else f"http://127.0.0.1:{port}"


class _Log(Logger):
    def setup(self, cfg: Any) -> None:
        """gunicorn's lines go where all others do, in the same form."""
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class _Site(BaseApplication):
    def __init__(self, **options: Any) -> None:
        self.options = GUNICORN | options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        import_module(settings.ROOT_URLCONF)  # Django would leave the views to the first request.
        application = get_internal_wsgi_application()
        gc.freeze()  # Or each full collection would walk all that is loaded, in the middle of a request.
        gc.set_threshold(YOUNG_OBJECTS)
        return application


class _Master(Arbiter):
    def handle_hup(self) -> None:
        """Stop when the terminal closes; gunicorn would reload and serve on unseen."""
        self.handle_term()


class _MasterWithWorker(_Master):
    job_worker: subprocess.Popen[bytes] | None = None
    next_start = 0.0

    def manage_workers(self) -> None:
        """gunicorn calls this at the start, every second, and whenever a child ends."""
        if time.monotonic() >= self.next_start and not (self.job_worker and self.job_worker.poll() is None):
            if self.job_worker:
                log.warning("The job worker ended. Starting it again.")
            self.next_start = time.monotonic() + RESTART_SECONDS
            self.job_worker = subprocess.Popen(
                [*TARAZA, "worker", "--parent", str(os.getpid())],
                env=_environment(),
                stdin=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C reaches it once, through `stop`.
            )
        super().manage_workers()

    def stop(self, graceful: bool = True) -> None:
        super().stop(graceful)
        if self.job_worker:
            self.job_worker.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.job_worker.wait(GRACE_SECONDS)
            self.job_worker.kill()  # A job that is cut short runs again when its lease ends.
            self.job_worker.wait()
