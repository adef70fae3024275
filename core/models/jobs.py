from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models.accounts import User


class Job(models.Model):
    class Kind(models.TextChoices):
        """Each is run by the function that `jobs.handler` registers under this name."""

        IMPORT = "import", _("Import of acts")
        INDEX = "index", _("Indexing")
        EMBED = "embed", _("Embedding")
        POOL = "pool", _("Search for candidates")
        MEANING = "meaning", _("Comparison of wordings")
        BASELINE = "baseline", _("Baseline")
        RUN = "run", _("Run")
        TUNE = "tune", _("Tuning")
        MAIL = "mail", _("E-mail message")
        RESET = "reset", _("Link for a new password")

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    PENDING = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=30, choices=Kind)
    arguments = models.JSONField(default=dict)
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    error = models.TextField(default="")
    attempts = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    advanced_at = models.DateTimeField(null=True)  # when it was started, or last told its progress
    # Queued: when any worker may take it without a message. Running: when its worker counts as lost.
    lease_until = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} #{self.pk}"

    @property
    def pending(self) -> bool:
        return self.state in Job.PENDING

    @property
    def failed(self) -> bool:
        return self.state == Job.State.FAILED
