"""Django's SQLite backend, with transactions that queue.

SQLite makes a blocked writer sleep and try again, for longer each time. Under steady writing the newcomers
get in first, and a few requests wait for seconds. A file lock wakes the next writer at once, in any thread or
process, and a killed holder lets it go.
"""

import fcntl
from contextlib import ExitStack
from pathlib import Path

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _turn = ExitStack()  # Empty until a transaction begins.

    def _start_transaction_under_autocommit(self) -> None:
        with ExitStack() as turn:
            file = turn.enter_context(Path(f"{self.settings_dict['NAME']}.lock").open("ab"))
            fcntl.flock(file, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            self._turn = turn.pop_all()

    def _commit(self) -> None:
        with self._turn:
            super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        with self._turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._turn:
            super()._close()  # type: ignore[misc]
