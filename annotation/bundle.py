"""A release's files. The same content always gives the same bytes. Pure: no Django."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

from annotation import guide_format
from core.canonical import readable_json, sha256

FORMAT = 1
BUNDLE, MANIFEST, EVIDENCE, QRELS = "bundle.zip", "manifest.json", "evidence.json", "qrels.txt"

type Signed = Mapping[str, Any]  # the content of one sign-off


def set_file(number: int) -> str:
    return f"relevance-set-v{number}.json"


def relevant_codes(signed: Signed) -> list[str]:
    return [entry["code"] for entry in signed["verdicts"] if entry["verdict"] == "relevant"]


def records(queries: Sequence[Signed]) -> list[guide_format.Record]:
    return [guide_format.Record(q["id"], q["language"], q["query"], relevant_codes(q)) for q in queries]


def qrels(queries: Sequence[Signed]) -> bytes:
    return "".join(
        f"{query['id']} 0 {entry['code']} {int(entry['verdict'] == 'relevant')}\n"
        for query in queries
        for entry in query["verdicts"]
    ).encode()


def waivers(queries: Sequence[Signed]) -> list[dict[str, Any]]:
    return [{"id": query["id"], **waiver} for query in queries for waiver in query["waivers"]]


def build(manifest: Mapping[str, Any], queries: Sequence[Signed], envelope: str) -> dict[str, bytes]:
    """Every file by name, the archive of the others included."""
    files = {
        set_file(manifest["release"]): guide_format.write(records(queries), envelope),
        QRELS: qrels(queries),
        EVIDENCE: readable_json(queries).encode(),
    }
    checksums = {name: {"sha256": sha256(content), "bytes": len(content)} for name, content in files.items()}
    files[MANIFEST] = readable_json({"format": FORMAT, **manifest, "files": checksums}).encode()
    return {**files, BUNDLE: _archive(files)}


def changes(earlier: Sequence[Signed], later: Sequence[Signed]) -> list[dict[str, Any]]:
    """What differs between two releases, slot by slot."""
    old, new = ({query["id"]: query for query in side} for side in (earlier, later))
    found = []
    for slot in {**new, **old}:
        before, after = old.get(slot, {}), new.get(slot, {})
        if before != after:
            was, now = (
                {v["code"]: v["verdict"] for v in side.get("verdicts", [])} for side in (before, after)
            )
            texts = {
                name: (before.get(name), after.get(name))
                for name in ("query", "need", "origin", "kind", "law")
            }
            verdicts = {code: (was.get(code), now.get(code)) for code in sorted({*was, *now})}
            found.append({"id": slot, "fields": _differing(texts), "verdicts": _differing(verdicts)})
    return found


def _differing(pairs: Mapping[str, tuple[Any, Any]]) -> dict[str, dict[str, Any]]:
    return {
        key: {"before": before, "after": after} for key, (before, after) in pairs.items() if before != after
    }


def _archive(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # Dated 1980-01-01, whatever the clock says.
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
