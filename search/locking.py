"""One writer of the corpus at a time, across threads, processes and machines."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

_ADVISORY_KEY = int.from_bytes(b"corpus")


@contextmanager
def corpus_lock() -> Iterator[None]:
    """Held across many short transactions by an import or an index build. A killed holder lets it go."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_KEY])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_KEY])
    else:
        with (settings.TARAZA_HOME / "corpus.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
