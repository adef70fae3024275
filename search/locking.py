"""One writer of the corpus, and one of its vectors, at a time, across threads, processes and machines."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.db import connection


def corpus_lock() -> AbstractContextManager[None]:
    """Held by an import or a build of the lexical index."""
    return _lock("corpus")


def vectors_lock() -> AbstractContextManager[None]:
    """Apart from the corpus's, because embedding may take hours and an import must not wait for it."""
    return _lock("vectors")


@contextmanager
def _lock(name: str) -> Iterator[None]:
    """Held across many short transactions. A killed holder lets it go."""
    key = int.from_bytes(name.encode())
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [key])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
    else:
        with (settings.TARAZA_HOME / f"{name}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
