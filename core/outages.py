"""Telling a database that is down, or a disk that is full, from a fault in the program."""

import errno

from django.db import InterfaceError, OperationalError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_outage(error: BaseException | None) -> bool:
    """Whether the same work may succeed later. SQLite's plain error stands for a wrong statement."""
    if isinstance(error, OSError):
        return error.errno in _NO_ROOM
    wrong_statement = getattr(error and error.__cause__, "sqlite_errorname", "") == "SQLITE_ERROR"
    return isinstance(error, OperationalError | InterfaceError) and not wrong_statement


def reason(error: BaseException) -> str:
    """An outage's first line. Those after it may quote a row."""
    return str(error).partition("\n")[0]
