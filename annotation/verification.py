"""`taraza verify`: check a bundle offline. Pure: no Django."""

import argparse
import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from annotation import bundle, guide_format
from core.canonical import digest, sha256
from core.errors import Refused
from core.files import read_file

MAX_UNPACKED = 1 << 30

_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("taraza verify", description="Check a release's bundle, with no store.")
    parser.add_argument("bundle", metavar="BUNDLE", type=Path)
    data = read_file(parser.parse_args(argv).bundle)
    manifest = verify(data)
    print(f"OK: {manifest['set']} v{manifest['release']}, {len(manifest['sign_offs'])} signed queries")
    print(f"SHA-256: {sha256(data)}")


def verify(data: bytes) -> dict[str, Any]:
    """Return the manifest of a sound bundle, or refuse with every fault."""
    files = unpack(data)
    try:
        manifest = json.loads(files[bundle.MANIFEST])
        if manifest["format"] != bundle.FORMAT:
            raise Refused(f"The bundle has format {manifest['format']}, which needs a later Taraza.")
        if not isinstance(manifest["set"], str):
            raise TypeError("the set's name is not a string")
        faults = list(_checksum_faults(manifest, files)) or list(_label_faults(manifest, files))
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise Refused(f"The bundle is malformed: {type(error).__name__}: {error}.") from error
    if faults:
        raise Refused(*faults)
    return manifest


def unpack(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if bundle.MANIFEST not in names or len(set(names)) != len(names):
                raise Refused(f"This is not a bundle: it must hold {bundle.MANIFEST}, and no name twice.")
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
                raise Refused("The bundle unpacks to more than 1 GiB.")
            return {name: archive.read(name) for name in names}
    except _UNREADABLE as error:
        raise Refused(f"This is not a sound ZIP file: {error}.") from error


def _checksum_faults(manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> Iterator[str]:
    for name, listed in manifest["files"].items():
        if name not in files:
            yield f"{name}: the file is missing."
        elif sha256(files[name]) != listed["sha256"]:
            yield f"{name}: the SHA-256 differs from the manifest's."
    for name in sorted(files.keys() - manifest["files"].keys() - {bundle.MANIFEST}):
        yield f"{name}: the manifest does not list this file."


def _label_faults(manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> Iterator[str]:
    queries = json.loads(files[bundle.EVIDENCE])
    name = bundle.set_file(manifest["release"])
    content, signed = json.loads(files[name]), json.loads(guide_format.write(bundle.records(queries)))
    if signed not in (content.values() if isinstance(content, dict) else [content]):
        yield f"{name}: its records differ from the signed evidence."
    if files[bundle.QRELS] != bundle.qrels(queries):
        yield f"{bundle.QRELS}: its verdicts differ from the signed evidence."
    yield from guide_format.unfinished(bundle.records(queries), manifest["quotas"])
    if manifest["waivers"] != bundle.waivers(queries):
        yield f"{bundle.MANIFEST}: its waivers differ from the signed evidence."
    if len(manifest["sign_offs"]) != len(queries):
        yield f"{bundle.MANIFEST}: it does not list one sign-off for each query."
    sign_offs = {sign_off["id"]: sign_off for sign_off in manifest["sign_offs"]}
    for query in queries:
        sign_off = sign_offs.get(query["id"])
        if not sign_off or sign_off["digest"] != digest(query):
            yield f"{query['id']}: no sign-off names the hash of this content."
        elif sign_off["owner"] == sign_off["reviewer"]:
            yield f"{query['id']}: the owner signed their own query."
        for entry in query["verdicts"]:
            if (entry["reviewer_verdict"] or "not_relevant") != entry["verdict"]:
                yield f"{query['id']}: two people did not agree on {entry['code']}."
