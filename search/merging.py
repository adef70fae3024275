"""Merging a few documents' records into the store, in one short transaction."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date

from django.db import transaction

from core import audit, bulk
from core.canonical import digest
from core.models import User
from search.cutting import Piece, cut
from search.models import Alias, Corpus, Document, Edition, Fragment
from search.records import REQUISITES, Record


@dataclass
class Change:
    """What one document's records add to the store. Its rows are not saved yet."""

    document: Document
    fingerprint_before: str
    aliases: list[str] = field(default_factory=list)
    editions: list[tuple[Edition, list[Piece]]] = field(default_factory=list)
    demoted: list[int] = field(default_factory=list)
    promoted: list[int] = field(default_factory=list)


def merge(actor: User | None, batch: dict[str, list[Record]]) -> list[Change]:
    """The caller holds the corpus lock, so the reading and cutting need not hold the database."""
    documents = Document.objects.in_bulk(list(batch), field_name="code")
    editions, aliases = defaultdict(list), defaultdict(set)
    for edition in Edition.objects.filter(document__in=documents.values()):
        editions[edition.document_id].append(edition)
    for alias in Alias.objects.filter(document__in=documents.values()):
        aliases[alias.document_id].add(alias.code)
    changes = []
    for code, records in batch.items():
        document = documents.get(code) or Document(code=code)
        change = _plan(document, editions[document.pk], aliases[document.pk], records)
        if change.editions or document.fingerprint != change.fingerprint_before:
            changes.append(change)
    if changes:
        _write(actor, changes)
    return changes


def _age(edition: Edition | Record) -> date:
    return edition.date or date.min


def _plan(document: Document, stored: list[Edition], aliases: set[str], records: list[Record]) -> Change:
    change = Change(document, document.fingerprint)
    change.aliases = sorted({alias for record in records for alias in record.aliases} - aliases)
    known = {edition.checksum: edition for edition in stored}
    latest = {edition.language: edition for edition in stored if edition.is_latest}
    records = sorted(records, key=_age)  # Stable: under one date, the last line wins.
    for record in records:
        if record.checksum not in known:
            known[record.checksum] = Edition(
                document=document,
                language=record.language,
                date=record.date,
                title=record.title,
                checksum=record.checksum,
            )
            change.editions.append((known[record.checksum], cut(record.text)))
        if _age(record) >= _age(latest.get(record.language, record)):
            latest[record.language] = known[record.checksum]
    for edition in known.values():
        is_latest = edition is latest[edition.language]
        if edition.pk and edition.is_latest != is_latest:
            (change.promoted if is_latest else change.demoted).append(edition.pk)
        edition.is_latest = is_latest
    _take_requisites(document, records, max(map(_age, latest.values())))
    document.fingerprint = digest(
        [
            document.code,
            [str(getattr(document, name)) for name in REQUISITES],
            sorted([*aliases, *change.aliases]),
            sorted(edition.checksum for edition in latest.values()),
        ]
    )
    return change


def _take_requisites(document: Document, records: list[Record], newest: date) -> None:
    """The newest record that gives a requisite sets it, but an old file only fills what is blank."""
    current = _age(records[-1]) >= newest
    given = {name: value for record in records for name, value in record.requisites.items()}
    for name, value in given.items():
        if current or not getattr(document, name):
            setattr(document, name, value)


@transaction.atomic
def _write(actor: User | None, changes: list[Change]) -> None:
    corpus = Corpus.read()
    corpus.revision += 1
    documents = [change.document for change in changes]
    new = [document for document in documents if not document.pk]
    for document in documents:
        document.revision = corpus.revision
        if document.pk:
            document.save()
    Document.objects.bulk_create(new)
    bulk.insert(
        Alias, ("code", "document_id"), ((code, c.document.pk) for c in changes for code in c.aliases)
    )
    corpus.fragments -= _mark([pk for c in changes for pk in c.demoted], is_latest=False)
    corpus.fragments += _mark([pk for c in changes for pk in c.promoted], is_latest=True)
    editions = [pair for change in changes for pair in change.editions]
    Edition.objects.bulk_create(edition for edition, _ in editions)
    rows = ((edition.pk, at, *piece) for edition, pieces in editions for at, piece in enumerate(pieces))
    bulk.insert(Fragment, ("edition_id", "position", *Piece._fields), rows)
    corpus.fragments += sum(len(pieces) for edition, pieces in editions if edition.is_latest)

    # The fingerprint is a sum over documents, so it ignores their order and needs only the changed ones.
    before = {"fingerprint": corpus.fingerprint}
    difference = sum(int(c.document.fingerprint, 16) - int(c.fingerprint_before, 16) for c in changes)
    corpus.fingerprint = f"{(int(corpus.fingerprint, 16) + difference) % 2**256:064x}"
    corpus.documents += len(new)
    corpus.importing = True
    corpus.save()
    after = {"fingerprint": corpus.fingerprint, "documents": [document.code for document in documents]}
    audit.record(audit.SITE, actor, "corpus.imported", "corpus", before=before, after=after)


def _mark(editions: list[int], *, is_latest: bool) -> int:
    """Returns the number of their fragments."""
    if not editions:
        return 0
    Edition.objects.filter(pk__in=editions).update(is_latest=is_latest)
    return Fragment.objects.filter(edition__in=editions).count()
