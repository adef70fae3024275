import json
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models.sets import RelevanceSet
from core.models import Job, User
from search.models import SystemVersion


class Release(models.Model):
    set = models.ForeignKey(RelevanceSet, models.PROTECT, verbose_name=_("set"), related_name="releases")
    number = models.PositiveIntegerField(_("number"))
    frozen_by = models.ForeignKey(User, models.PROTECT, verbose_name=_("frozen by"), related_name="+")
    frozen_at = models.DateTimeField(_("frozen"))
    sha256 = models.CharField(_("SHA-256 of the bundle"), max_length=64)
    version = models.ForeignKey(SystemVersion, models.PROTECT, verbose_name=_("system"), related_name="+")
    corpus_fingerprint = models.CharField(_("corpus fingerprint"), max_length=64)
    index_fingerprint = models.CharField(_("index fingerprint"), max_length=64)
    audit_length = models.PositiveBigIntegerField(_("audit events"))
    audit_head = models.CharField(_("audit head"), max_length=64)
    baseline_job = models.OneToOneField(Job, models.PROTECT, verbose_name=_("Baseline"), related_name="+")

    class Meta:
        ordering = ["set_id", "number"]
        constraints = [models.UniqueConstraint(fields=["set", "number"], name="one_release_per_number")]
        verbose_name = _("release")
        verbose_name_plural = _("releases")

    def __str__(self) -> str:
        return f"{self.set.slug} v{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.set.slug, self.number])

    @property
    def subject(self) -> str:
        return f"release:{self.number}"

    def read_json(self, name: str) -> Any:
        return json.loads(bytes(self.files.get(name=name).content))


class ReleaseFile(models.Model):
    """The exact bytes of the bundle, or of one file in it."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    name = models.CharField(max_length=100)
    content = models.BinaryField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "name"], name="one_file_per_name")]
