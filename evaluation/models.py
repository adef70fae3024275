import json
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import Release
from search.models import SystemVersion


class Run(models.Model):
    """One system's answers to every query of a release. It is one row, so that no run exists in part."""

    release = models.ForeignKey(Release, models.PROTECT, verbose_name=_("release"), related_name="runs")
    is_baseline = models.BooleanField(_("baseline"), default=False)
    version = models.ForeignKey(SystemVersion, models.PROTECT, verbose_name=_("system"), related_name="+")
    corpus_fingerprint = models.CharField(_("corpus fingerprint"), max_length=64)
    index_fingerprint = models.CharField(_("index fingerprint"), max_length=64)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    # Each query's `id`, `language`, `query` and `ranking`: what was found, apart from any labels.
    results = models.JSONField()
    # The evaluation JSON, exactly as it is served.
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["release"], condition=models.Q(is_baseline=True), name="one_baseline_per_release"
            )
        ]
        verbose_name = _("run")
        verbose_name_plural = _("runs")

    def __str__(self) -> str:
        return f"{self.release}: {self.version}"

    def report(self) -> dict[str, Any]:
        return json.loads(bytes(self.content))
