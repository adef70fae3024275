"""Files as bytes and as text. `taraza score` imports this, so it must load quickly and without Django."""

import gzip
import io
import zlib
from pathlib import Path

from core import limits
from core.errors import Refused
from core.translation import gettext as _

ENCODINGS = ["utf_8", "utf_16", "cp1251"]


def read_file(path: Path, at_most: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(at_most)
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}.") from error


def text_of(content: bytes, name: str) -> str:
    """The text of a file in one of the encodings that people here save in, without its byte order mark."""
    from charset_normalizer import from_bytes  # 15 ms, which only those who read text should pay.

    # With next to no sample to weigh, what decodes decides. Left to its statistics, the library takes
    # some short UTF-8 files for windows-1251, and some lists of abbreviations for noise.
    match = from_bytes(
        content, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=100, preemptive_behaviour=False
    ).best()
    if match is None:
        raise Refused(f"{name}: " + _("This is not text in UTF-8, UTF-16 or windows-1251. Save it as UTF-8."))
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
        raise Refused(f"{name}: " + _("The gzip file is cut off or damaged.")) from error
    if inside.tell() > limit:
        raise too_large(name, limit)
    return inside.getvalue()


def too_large(name: str, limit: int) -> Refused:
    problem = _("This holds more than %(limit)d MB, which is the limit.")
    return Refused(f"{name}: " + problem % {"limit": limit // limits.MEGABYTE})
