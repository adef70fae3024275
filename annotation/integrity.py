"""Checking that a store's history and releases are as they were written."""

import json
from collections.abc import Iterator, Sequence

from annotation import bundle, verification
from annotation.models import Release
from core import audit
from core.canonical import sha256
from core.models import AuditChain, AuditEvent


def faults(chains: Sequence[AuditChain]) -> Iterator[str]:
    for chain in chains:
        yield from audit.faults(chain)
    frozen = {
        (event.chain_id, json.loads(event.after)["release"]): json.loads(event.after)["sha256"]
        for event in AuditEvent.objects.filter(action="release.frozen")
    }
    for release in Release.objects.select_related("set"):
        events = AuditEvent.objects.filter(chain=release.set.chain)
        if not events.filter(position=release.audit_length, hash=release.audit_head).exists():
            yield f"{release}: its audit head is not in the set's chain."
        files = {file.name: file for file in release.files.all()}
        stored = {name: sha256(bytes(file.content)) for name, file in files.items()}
        if (
            not stored.get(bundle.BUNDLE)
            == release.sha256
            == frozen.pop((release.set.chain, release.number), None)
        ):
            yield f"{release}: its bundle is not the one that was frozen."
            continue
        packed = {
            name: sha256(content)
            for name, content in verification.unpack(bytes(files[bundle.BUNDLE].content)).items()
        }
        for name in sorted(packed):
            if name not in files or not packed[name] == stored[name] == files[name].sha256:
                yield f"{release}: {name} differs from the one in its bundle."
    for chain_name, number in frozen:
        yield f"{chain_name}: release v{number} was frozen and is gone."
