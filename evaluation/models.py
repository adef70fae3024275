import json
from functools import cached_property
from typing import Any, ClassVar

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import Release
from core.models import Job, User
from search.models import SystemVersion


class RunManager(models.Manager["Run"]):
    def get_queryset(self) -> models.QuerySet[Run]:
        """These two grow with the set, so each is read only when it is used."""
        return super().get_queryset().defer("results", "content")


class Run(models.Model):
    """One system's answers to a release's queries. It is saved in one transaction, and never changes."""

    release = models.ForeignKey(Release, models.PROTECT, verbose_name=_("release"), related_name="runs")
    is_baseline = models.BooleanField(_("baseline"), default=False)
    # An uploaded run has a name instead of a version, and no fingerprints.
    version = models.ForeignKey(
        SystemVersion, models.PROTECT, verbose_name=_("system"), null=True, related_name="+"
    )
    name = models.CharField(_("name"), max_length=50, default="")
    corpus_fingerprint = models.CharField(_("corpus fingerprint"), max_length=64)
    index_fingerprint = models.CharField(_("index fingerprint"), max_length=64)
    # The run, on an earlier release, whose rankings these are.
    origin = models.ForeignKey("self", models.PROTECT, null=True, related_name="rescored")
    # False if it was rescored on a release with queries that it could not search.
    complete = models.BooleanField(default=True)
    # Names the request, so that a job that runs again or a repeated upload saves no second run.
    ticket = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001 (a baseline has none)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    # Each query's `id`, `language`, `query` and `ranking`: what was found, apart from any labels.
    results = models.JSONField()
    # `overall` and `by_language` of the evaluation JSON, so that a list of runs need not read it all.
    means = models.JSONField(default=dict)
    # The evaluation JSON, exactly as it is served.
    content = models.BinaryField()

    objects: ClassVar[RunManager] = RunManager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["release"], condition=models.Q(is_baseline=True), name="one_baseline_per_release"
            ),
            models.CheckConstraint(
                condition=models.Q(is_baseline=False)
                | models.Q(version__isnull=False, origin=None, complete=True),
                name="baseline_is_searched_afresh",
            ),
        ]
        verbose_name = _("run")
        verbose_name_plural = _("runs")

    def __str__(self) -> str:
        return f"#{self.pk} {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.release.set.slug, self.release.number, self.pk])

    @property
    def title(self) -> str:
        return str(self.version or self.name)

    @cached_property
    def system(self) -> dict[str, Any]:
        if self.version:
            return self.version.describe()
        return {"name": self.name, "version": None, "kind": "upload", "config": {}}

    def report(self) -> dict[str, Any]:
        return json.loads(bytes(self.content))


class Trace(models.Model):
    """How a system came to its answer to one query: the fields of `diagnosis.Answer` but the ranking."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="traces", db_index=False)
    slot = models.CharField(max_length=20)
    content = models.TextField()  # JSON as text, since PostgreSQL's own type would reorder the stages

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "slot"], name="one_trace_per_query")]


class Tuning(models.Model):
    """A search for better fusion settings in a run's stored stage rankings."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="tunings", db_index=False)
    measure = models.CharField(max_length=20)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    outcome = models.JSONField(null=True)
    saved = models.ForeignKey(SystemVersion, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["run", "measure"], name="one_tuning_per_measure")]
