from typing import ClassVar

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models.sets import RelevanceSet, Slot
from core.models import User

MAX_WORDING = 1000
MAX_TEXT = 4000
LIVE = ~models.Q(state="withdrawn")


class QueryManager(models.Manager["Query"]):
    def live(self) -> models.QuerySet[Query]:
        return self.filter(LIVE)


class Query(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        JUDGING = "judging", _("Judging")
        IN_REVIEW = "in_review", _("In review")
        DISPUTED = "disputed", _("Disputed")
        APPROVED = "approved", _("Approved")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    class Origin(models.TextChoices):
        REAL_USER = "real_user", _("Asked by a real user")
        NATIVE_SPEAKER = "native_speaker", _("Written by a native speaker")
        SAMPLE = "sample", _("Model-written sample")  # Only the demo's data; no form offers it.

    class Kind(models.TextChoices):
        ACT = "act", _("Act name or number")
        SITUATION = "situation", _("Life or work situation")
        TOPIC = "topic", _("Short topic")
        AUTHORITY = "authority", _("Authority")
        STATUS = "status", _("Status or date")

    class Law(models.TextChoices):
        IN_FORCE = "in_force", _("Law in force")
        REPEALED = "repealed", _("Repealed law")
        EITHER = "either", _("In force or repealed")

    set = models.ForeignKey(RelevanceSet, models.PROTECT, verbose_name=_("set"), related_name="queries")
    slot = models.ForeignKey(Slot, models.PROTECT, verbose_name=_("slot"), related_name="queries")
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.DRAFT)
    # Rises with each change that makes an open form stale. A verdict has a revision of its own.
    revision = models.PositiveIntegerField(default=1)

    wording = models.TextField(_("wording"))
    wording_key = models.CharField(max_length=64, db_index=True)
    need = models.TextField(_("information need"), blank=True)
    origin = models.CharField(_("origin"), max_length=20, choices=Origin, blank=True)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, blank=True)
    law = models.CharField(_("asks for"), max_length=20, choices=Law, blank=True)
    public_only = models.BooleanField(default=False)
    answered_warnings = models.JSONField(default=list)

    # No page shows these two: imported codes wait for the lock, and the articles only find twin needs.
    proposals = models.JSONField(default=list)
    closest_articles = models.JSONField(default=list)

    locked_at = models.DateTimeField(_("locked"), null=True)
    official_checked = models.BooleanField(default=False)
    submitted = models.BooleanField(default=False)
    blind = models.BooleanField(default=False)
    revealed = models.BooleanField(default=False)
    withdrawal_reason = models.TextField(_("reason for withdrawal"), blank=True)
    changed_at = models.DateTimeField(auto_now=True)

    objects: ClassVar[QueryManager] = QueryManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["slot"], condition=LIVE, name="one_live_query_per_slot"),
            models.UniqueConstraint(
                fields=["set", "wording_key"], condition=LIVE, name="no_repeated_wording"
            ),
            models.CheckConstraint(
                condition=models.Q(state="draft", locked_at=None)
                | models.Q(
                    state__in=["judging", "in_review", "disputed", "approved"], locked_at__isnull=False
                )
                | models.Q(state="withdrawn") & ~models.Q(withdrawal_reason=""),
                name="state_follows_the_lock",
            ),
            models.CheckConstraint(
                condition=models.Q(locked_at=None)
                | models.Q(public_only=True)
                & ~(models.Q(need="") | models.Q(origin="") | models.Q(kind="") | models.Q(law="")),
                name="need_comes_first",
            ),
        ]
        indexes = [models.Index(fields=["state", "set"], name="query_by_state")]
        verbose_name = _("query")
        verbose_name_plural = _("queries")

    def __str__(self) -> str:
        return f"{self.slot.code}: {self.wording}"

    def get_absolute_url(self) -> str:
        return reverse("query", args=[self.pk])

    @property
    def language(self) -> str:
        return self.slot.language_id

    @property
    def subject(self) -> str:
        return f"query:{self.pk}"

    @property
    def under_review(self) -> bool:
        return self.state in (Query.State.IN_REVIEW, Query.State.DISPUTED)

    @property
    def in_blind_pass(self) -> bool:
        return self.blind and not self.revealed


class Ownership(models.Model):
    """Everyone who has ever owned a query, and so may never review it."""

    query = models.ForeignKey(Query, models.PROTECT, related_name="ownerships")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["query", "user"], name="one_ownership_per_person")]
