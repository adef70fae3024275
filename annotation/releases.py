"""Freezing a set into a release."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Min
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import bundle, dossier, progress, sets
from annotation.guide_format import parse_slot_id
from annotation.models import Query, Release, ReleaseFile, RelevanceSet, SignOff
from core import audit, bulk, jobs
from core.accounts import require_admin
from core.canonical import sha256
from core.errors import Conflict, Refused
from core.models import Job, User
from search import aliases, indexing, retrieval, systems
from search.models import Document, SystemVersion

APPROVED = Query.State.APPROVED
LISTED = 200  # slots that are not approved; the quotas count them all
AT_ONCE = 200  # queries whose verdicts are in memory


@dataclass(frozen=True)
class Blocker:
    text: str
    url: str = ""

    def __str__(self) -> str:
        return self.text


def next_number(relevance_set: RelevanceSet) -> int:
    return relevance_set.releases.count() + 1


def signed(release: Release, slot: str) -> Any:
    """One slot's entry in a release's evidence, or None. The sign-off spares reading that whole file."""
    digests = [
        entry["digest"] for entry in release.read_json(bundle.MANIFEST)["sign_offs"] if entry["id"] == slot
    ]
    if not (digests and (place := parse_slot_id(slot))):
        return None
    of_slot = SignOff.objects.filter(
        query__set=release.set_id, query__slot__language=place[0], query__slot__number=place[1]
    )
    return json.loads(of_slot.filter(digest=digests[0])[0].content)


def blockers(relevance_set: RelevanceSet, *, thorough: bool = False) -> list[Blocker]:
    """What stands in the way of a freeze. Runs a search: call it outside any transaction.

    Only a thorough look, which reads every verdict, finds what someone changed past the database's guards.
    """
    found = _record_blockers(relevance_set) + _probe(systems.current())
    return found + list(_altered(relevance_set) if thorough else [])


def freeze(actor: User, relevance_set: RelevanceSet, number: int) -> Release:
    """`number` is the release that the admin meant to make, so a repeated request cannot make the next."""
    require_admin(actor)
    version = systems.current()
    silent = _probe(version)
    altered = list(_altered(relevance_set))  # It reads every verdict, which must not hold up the judges.
    with transaction.atomic():
        chain = audit.lock(relevance_set.chain)
        audit.lock(audit.SITE)  # Holds the current system still.
        relevance_set = RelevanceSet.objects.get(pk=relevance_set.pk)
        if number != next_number(relevance_set) or version != systems.current():
            raise Conflict(_("The set or the current system changed after you opened this page."))
        index = indexing.state()
        if found := _record_blockers(relevance_set) + silent + altered:
            raise Refused(*found)

        now = timezone.now()
        sign_offs = _standing_sign_offs(relevance_set)
        signed = [json.loads(sign_off.content) for sign_off in sign_offs]
        manifest = {
            "set": relevance_set.slug,
            "title": relevance_set.title,
            "release": number,
            "frozen_at": _moment(now),
            "frozen_by": actor.username,
            "quotas": sets.quotas_of(relevance_set),
            "pool_depth": relevance_set.pool_depth,
            "corpus": {"fingerprint": index.corpus_fingerprint, "documents": index.documents},
            "index_fingerprint": index.index_fingerprint,
            "audit": {"chain": chain.name, "length": chain.length, "head": chain.head},
            "system": version.describe(),
            **_provenance(relevance_set, sign_offs, signed),
        }
        files = bundle.build(manifest, signed, relevance_set.envelope)
        release = relevance_set.releases.create(
            number=number,
            frozen_by=actor,
            frozen_at=now,
            sha256=sha256(files[bundle.BUNDLE]),
            version=version,
            corpus_fingerprint=index.corpus_fingerprint,
            index_fingerprint=index.index_fingerprint,
            audit_length=chain.length,
            audit_head=chain.head,
            baseline_job=jobs.enqueue(Job.Kind.BASELINE, actor, slug=relevance_set.slug, number=number),
        )
        ReleaseFile.objects.bulk_create(
            ReleaseFile(release=release, name=name, content=content, sha256=sha256(content))
            for name, content in files.items()
        )
        after = {"release": number, "sha256": release.sha256}
        audit.record(chain.name, actor, "release.frozen", release.subject, after=after)
    return release


def _record_blockers(relevance_set: RelevanceSet) -> list[Blocker]:
    approved = Counter(
        Query.objects.filter(set=relevance_set, state=APPROVED).values_list("slot__language", flat=True)
    )
    found = [
        Blocker(
            _("The quota for %(language)s is not met: %(approved)d of %(size)d.")
            % {"language": language, "approved": approved[language], "size": size},
            relevance_set.get_absolute_url(),
        )
        for language, size in sets.quotas_of(relevance_set).items()
        if approved[language] != size
    ]
    found += [
        Blocker(
            _("%(slot)s is not approved: %(state)s.") % {"slot": slot, "state": progress.STATES[slot.state]},
            slot.get_absolute_url(),
        )
        for slot in progress.slots(relevance_set).exclude(state=APPROVED)[:LISTED]
    ]
    if not indexing.state().complete:
        found.append(Blocker(_("The search index does not hold the whole corpus."), reverse("corpus")))
    if not found and (last := relevance_set.releases.last()) and _repeats(last):
        text = _("Labels, system and corpus are the same as in release v%(number)d.") % {
            "number": last.number
        }
        found.append(Blocker(text, last.get_absolute_url()))
    return found


def _probe(version: SystemVersion) -> list[Blocker]:
    try:
        retrieval.search(version, retrieval.PROBE, k=1, exact=True)  # as the baseline will
    except retrieval.SearchFailed as failure:
        text = _("The current system does not answer: %(error)s") % {"error": failure}
        return [Blocker(text, reverse("systems"))]
    return []


def _repeats(last: Release) -> bool:
    index = indexing.state()
    then = (last.version, last.corpus_fingerprint, last.index_fingerprint)
    if then != (systems.current(), index.corpus_fingerprint, index.index_fingerprint):
        return False
    released = {sign_off["digest"] for sign_off in last.read_json(bundle.MANIFEST)["sign_offs"]}
    standing = SignOff.objects.filter(query__set=last.set_id, voided_at=None)
    return released == set(standing.values_list("digest", flat=True))


def _standing_sign_offs(relevance_set: RelevanceSet) -> list[SignOff]:
    standing = SignOff.objects.filter(query__set=relevance_set, voided_at=None)
    return list(standing.select_related("query__slot", "owner", "reviewer").order_by("query__slot"))


def _altered(relevance_set: RelevanceSet) -> Iterator[Blocker]:
    standing = SignOff.objects.filter(query__set=relevance_set, voided_at=None)
    digests = dict(standing.values_list("query", "digest"))
    approved = list(relevance_set.queries.filter(state=APPROVED).select_related("slot"))
    message = _("%(slot)s no longer matches its sign-off. Reopen it.")
    for batch in bulk.batches(approved, AT_ONCE):
        for file in dossier.read_many(batch):
            if file.digest() != digests.get(file.query.pk):
                yield Blocker(message % {"slot": file.query.slot}, file.query.get_absolute_url())


def _provenance(relevance_set: RelevanceSet, sign_offs: list[SignOff], signed: list[Any]) -> dict[str, Any]:
    first_lock = relevance_set.queries.aggregate(at=Min("locked_at"))["at"]
    last = relevance_set.releases.last()
    resolved = aliases.resolve(entry["code"] for query in signed for entry in query["verdicts"])
    indexed = {
        code
        for batch in bulk.batches(set(resolved.values()))
        for code in Document.objects.filter(code__in=batch).values_list("code", flat=True)
    }
    return {
        "first_lock": _moment(first_lock),
        "system_changes": systems.changes_since(first_lock),
        "sign_offs": [
            {
                "id": sign_off.query.slot.code,
                "owner": sign_off.owner.username,
                "reviewer": sign_off.reviewer.username,
                "signed_at": _moment(sign_off.signed_at),
                "digest": sign_off.digest,
            }
            for sign_off in sign_offs
        ],
        "waivers": bundle.waivers(signed),
        "missing_from_index": sorted(code for code, document in resolved.items() if document not in indexed),
        "previous": last and {"release": last.number, "sha256": last.sha256},
        "changes": bundle.changes(last.read_json(bundle.EVIDENCE), signed) if last else [],
    }


def _moment(at: datetime) -> str:
    return at.isoformat(timespec="seconds")
