"""Which processes serve this store now. Nothing is written, and a killed process is gone at once.

On PostgreSQL a process names a connection that it keeps open; beside SQLite it holds a lock on a file.
"""

import fcntl
import threading
import time
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils.crypto import salted_hmac

WORKER, WEB = "taraza-worker", "taraza-web"
RENEW_SECONDS = 2


def web() -> str:
    """A web server's name tells its secret key from any other, and gives nothing of it away."""
    return f"{WEB}-{salted_hmac('presence', '', algorithm='sha256').hexdigest()[:12]}"


def announce(name: str) -> None:
    """Be present under this name until the process ends."""
    keep = _name_a_connection if connection.vendor == "postgresql" else _lock_a_file
    threading.Thread(target=keep, args=[name], daemon=True).start()


def names() -> set[str]:
    if connection.vendor != "postgresql":
        return {file.name for file in _folder().glob("*") if _is_locked(file)}
    with connection.cursor() as cursor:
        cursor.execute("SELECT application_name FROM pg_stat_activity WHERE datname = current_database()")
        return {name for (name,) in cursor.fetchall() if name.startswith((WORKER, WEB))}


def webs() -> set[str]:
    return {name for name in names() if name.startswith(WEB)}


def _name_a_connection(name: str) -> None:
    while True:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT set_config('application_name', %s, false)", [name])
        except Error:  # Whatever needs the database meanwhile reports the outage.
            connection.close()
        time.sleep(RENEW_SECONDS)


def _lock_a_file(name: str) -> None:
    _folder().mkdir(exist_ok=True)
    with (_folder() / name).open("a") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        threading.Event().wait()


def _is_locked(path: Path) -> bool:
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _folder() -> Path:
    return settings.TARAZA_HOME / "present"
