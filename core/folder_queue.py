"""kombu's filesystem transport, made safe for several publishers and workers at once.

kombu's own lets a worker read a message that is still being written, and the worker then crashes.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Fan-out keeps the routing table in a shared file, which has the same race. Ours stays in memory.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    # The two bases that kombu gives this method disagree on the name of its second argument.
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            # Another worker may take it first, and a power cut may have left it empty.
            with suppress(FileNotFoundError, ValueError):
                payload = file.read_bytes()
                file.unlink()
                return loads(payload)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
