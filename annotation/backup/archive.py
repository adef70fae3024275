"""The backup file: gzipped JSON Lines, the last of which is the SHA-256 of all the others."""

import base64
import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkstemp
from typing import IO, Any

from core.errors import Refused

FORMAT = 1
OPENING = b'{"taraza_backup":'
BUFFER = 1 << 20


def write(path: Path, header: dict[str, Any], entries: Iterable[object], *, overwrite: bool) -> str:
    """Returns the checksum."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    checksum = hashlib.sha256()
    # Level 1: the default takes several times as long, for which a snapshot would have to stay open.
    with _published(path, overwrite) as file, gzip.GzipFile("", "wb", 1, file) as packed:
        waiting = bytearray(f"{encode({'taraza_backup': FORMAT, **header})}\n".encode())
        for entry in entries:
            waiting += f"{encode(entry)}\n".encode()
            if len(waiting) > BUFFER:
                checksum.update(waiting)
                packed.write(waiting)
                waiting.clear()
        checksum.update(waiting)
        packed.write(waiting + _seal(checksum.hexdigest()))
    return checksum.hexdigest()


def check(path: Path) -> dict[str, Any]:
    """Read the whole file, and return its header with its checksum."""
    lines, checksum = _lines(path), hashlib.sha256()
    checksum.update(first := next(lines))
    for line in lines:
        checksum.update(line)
    return {**json.loads(first), "sha256": checksum.hexdigest()}


def entries(path: Path) -> Iterator[Any]:
    """All that follows the header."""
    lines = _lines(path)
    next(lines)
    return map(json.loads, lines)


def _lines(path: Path) -> Iterator[bytes]:
    damaged = Refused(f"{path}: This backup is cut off or altered. Nothing was changed.")
    checksum = hashlib.sha256()
    try:
        with path.open("rb") as file, gzip.GzipFile(fileobj=file) as packed:
            if not file.peek(2).startswith(b"\x1f\x8b") or packed.read(len(OPENING)) != OPENING:
                raise Refused(f"{path}: This is not a file made by `taraza backup`.")
            last = OPENING + packed.readline()
            for line in packed:
                checksum.update(last)
                yield last
                last = line
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise damaged from error
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}.") from error
    if last != _seal(checksum.hexdigest()):
        raise damaged


def _seal(checksum: str) -> bytes:
    return f'{{"sha256":"{checksum}"}}\n'.encode()


def _as_text(value: object) -> str:
    """In the form that the model field's `to_python` reads."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@contextmanager
def _published(path: Path, overwrite: bool) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that gets its name once all of it is on the disk."""
    taken = Refused(f"{path} exists already. Choose another name, or add --overwrite.")
    try:
        if path.exists() and not path.is_file():
            raise Refused(f"{path} is not a file. Name the file to write, such as taraza.backup.")
        if path.exists() and not overwrite:
            raise taken
        descriptor, draft = mkstemp(".partial", f".{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file)
            path.touch(0o600, exist_ok=overwrite)  # Not a hard link, which a memory stick may not have.
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except FileExistsError as error:
        raise taken from error
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}.") from error
