"""Checking that a store's history and releases are as they were written."""

from collections.abc import Iterator, Sequence

from annotation import bundle, verification
from annotation.models import Release
from core import audit
from core.canonical import canonical_json, sha256
from core.models import AuditChain, AuditEvent


def faults(chains: Sequence[AuditChain]) -> Iterator[str]:
    for chain in chains:
        yield from audit.faults(chain)
    # Read before the releases, so that one frozen meanwhile does not seem to be gone.
    frozen = set(AuditEvent.objects.filter(action="release.frozen").values_list("chain", "subject"))
    for release in Release.objects.select_related("set"):
        frozen.discard((release.set.chain, release.subject))
        yield from (f"{release}: {fault}" for fault in _release_faults(release))
    for chain_name, subject in sorted(frozen):
        yield f"{chain_name}: {subject} was frozen and is gone."


def _release_faults(release: Release) -> Iterator[str]:
    events = AuditEvent.objects.filter(chain=release.set.chain)
    if not events.filter(position=release.audit_length, hash=release.audit_head).exists():
        yield "its audit head is not in the set's chain."
    files = {file.name: (bytes(file.content), file.sha256) for file in release.files.all()}
    archive, listed = files.pop(bundle.BUNDLE, (b"", ""))
    recorded = canonical_json({"release": release.number, "sha256": release.sha256})
    frozen = events.filter(action="release.frozen", after=recorded)
    if not (sha256(archive) == listed == release.sha256 and frozen.exists()):
        yield "its bundle is not the one that was frozen."
        return
    packed = {name: (content, sha256(content)) for name, content in verification.unpack(archive).items()}
    for name in sorted({*packed, *files}):
        if packed.get(name) != files.get(name):
            yield f"{name} differs from the one in its bundle."
