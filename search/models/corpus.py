from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from search import codes, statuses

# ЦБД's statuses in the reader's language. Any other is shown as it was imported.
STATUS_LABELS = {
    "Действует": _("In force"),
    "Утратил силу": _("Repealed"),
    "Не вступил в силу": _("Not yet in force"),
    "Отменено": _("Cancelled"),
    "Прекратило действие": _("Expired"),
    "Действие приостановлено": _("Suspended"),
    "Не действует": _("Not in force"),
}


class Corpus(models.Model):
    """The one row that sums up all documents, so that no page has to read them."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    fingerprint = models.CharField(max_length=64, default="0" * 64)
    documents = models.PositiveBigIntegerField(default=0)
    fragments = models.PositiveBigIntegerField(default=0)  # of the latest editions
    revision = models.PositiveBigIntegerField(default=0)  # rises with each change
    importing = models.BooleanField(default=False)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_corpus")]

    @classmethod
    def read(cls) -> Corpus:
        return cls.objects.first() or cls()


class Document(models.Model):
    code = models.CharField(_("code"), max_length=codes.MAX_LENGTH, unique=True)
    type = models.TextField(_("type"), blank=True)
    number = models.TextField(_("number"), blank=True)
    adopted = models.DateField(_("adopted"), null=True, blank=True)
    authority = models.TextField(_("authority"), blank=True)
    status = models.TextField(_("status"), blank=True)
    url = models.TextField(_("link"), blank=True)
    # This document's term in the corpus fingerprint.
    fingerprint = models.CharField(max_length=64, default="0" * 64, editable=False)
    # The corpus's revision when this document last changed.
    revision = models.PositiveBigIntegerField(default=0, editable=False, db_index=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(url="") | Q(url__istartswith="http://") | Q(url__istartswith="https://"),
                name="document_links_to_the_web",
            )
        ]
        verbose_name = _("document")
        verbose_name_plural = _("documents")

    def __str__(self) -> str:
        return self.code

    @property
    def status_label(self) -> str:
        return str(STATUS_LABELS.get(self.status, self.status))

    @property
    def in_force(self) -> bool | None:
        return statuses.in_force(self.status)


class Alias(models.Model):
    code = models.CharField(max_length=codes.MAX_LENGTH, unique=True)
    document = models.ForeignKey(Document, models.PROTECT, related_name="aliases")

    def __str__(self) -> str:
        return self.code


class Edition(models.Model):
    document = models.ForeignKey(Document, models.PROTECT, related_name="editions", db_index=False)
    language = models.CharField(max_length=3)
    date = models.DateField(null=True)
    title = models.TextField()
    checksum = models.CharField(max_length=64)  # of language, date, title and text
    is_latest = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "checksum"], name="edition_stored_once"),
            models.UniqueConstraint(
                fields=["document", "language"], condition=Q(is_latest=True), name="one_latest_edition"
            ),
        ]

    def __str__(self) -> str:
        return self.title


class Fragment(models.Model):
    edition = models.ForeignKey(Edition, models.PROTECT, related_name="fragments", db_index=False)
    position = models.PositiveIntegerField()
    article = models.CharField(max_length=40, blank=True)
    section = models.TextField(blank=True)
    heading = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["edition", "position"], name="one_fragment_per_position")
        ]
        ordering = ["edition_id", "position"]
