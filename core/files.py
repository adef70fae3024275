"""Files as bytes and as text. `taraza score` imports this, so it must stay free of Django and quick to load."""

import gzip
import io
import zlib
from pathlib import Path

from core import limits
from core.errors import Refused

ENCODINGS = ["utf_8", "utf_16", "cp1251"]


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}.") from error


def text_of(content: bytes, name: str) -> str:
    """The text of a file in one of the encodings that people here save in, without its byte order mark."""
    from charset_normalizer import from_bytes  # 15 ms, which only those who read text should pay.

    # The default threshold takes a short list of codes and abbreviations for noise.
    match = from_bytes(content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False).best()
    if match is None:
        raise Refused(f"{name}: This is not text in UTF-8, UTF-16 or windows-1251. Save it as UTF-8.")
    return str(match)


def unpacked(content: bytes, name: str, limit: int = limits.UNPACKED_GZIP) -> bytes:
    """What a gzip file holds. Any other file is returned as it is."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    inside = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            while inside.tell() <= limit and (part := file.read(limits.MEGABYTE)):
                inside.write(part)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Refused(f"{name}: The gzip file is cut off or damaged.") from error
    if inside.tell() > limit:
        raise Refused(f"{name}: Unpacked, this is larger than {limit // limits.MEGABYTE} MB.")
    return inside.getvalue()
