from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.queries import Query
from core.models import Job, User
from search.models import Fragment, SystemVersion


class Search(models.Model):
    """One entry of a query's search log."""

    class Purpose(models.TextChoices):
        ORIGINAL = "original", _("Original wording")
        SHORT = "short", _("Short variant")
        LEGAL = "legal", _("Variant with a legal term or act number")
        KEY_TERMS = "key_terms", _("Key terms of the relevant documents")

    query = models.ForeignKey(Query, models.PROTECT, related_name="searches")
    purpose = models.CharField(max_length=10, choices=Purpose)
    text = models.TextField()
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Retrieval(models.Model):
    """One search on one system. Its hits, with ranks and scores, are never shown to judges."""

    search = models.ForeignKey(Search, models.PROTECT, related_name="retrievals")
    version = models.ForeignKey(SystemVersion, models.PROTECT, related_name="+")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    hits = models.JSONField(null=True)
    waived_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    waiver = models.TextField(default="")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["search", "version"], name="one_retrieval_per_system")]

    @property
    def outstanding(self) -> bool:
        return self.hits is None and self.waived_by_id is None


class Candidate(models.Model):
    query = models.ForeignKey(Query, models.PROTECT, related_name="candidates", db_index=False)
    # A code and no foreign key: an act may exist only in the official database.
    code = models.CharField(max_length=100)
    shuffle = models.CharField(max_length=16)
    fragment = models.ForeignKey(Fragment, models.PROTECT, null=True, related_name="+")
    disputed = models.BooleanField(default=False)

    class Meta:
        ordering = ["shuffle"]
        constraints = [models.UniqueConstraint(fields=["query", "code"], name="one_candidate_per_document")]

    def __str__(self) -> str:
        return self.code

    def judgment(self, role: str) -> Judgment | None:
        """Reads `judgments` whole, so that a prefetch serves it."""
        return next((judgment for judgment in self.judgments.all() if judgment.role == role), None)

    def verdict(self, role: str) -> str:
        """The verdict that this role's present holder stands by, or an empty string."""
        judgment = self.judgment(role)
        return judgment.verdict if judgment and judgment.confirmed else ""

    @property
    def first(self) -> str:
        return self.verdict(Judgment.Role.OWNER)

    @property
    def second(self) -> str:
        return self.verdict(Judgment.Role.REVIEWER)


class Judgment(models.Model):
    """The owner's or the reviewer's verdict as it stands now. Earlier ones are in the audit trail."""

    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        REVIEWER = "reviewer", _("Reviewer")

    class Verdict(models.TextChoices):
        RELEVANT = "relevant", _("Relevant")
        NOT_RELEVANT = "not_relevant", _("Not relevant")
        UNSURE = "unsure", _("Unsure")

    class Reason(models.TextChoices):
        WORDS = "shares_words", _("Only shares words")
        MENTION = "mentions_act", _("Mentions the act without answering")
        NEARBY = "nearby_topic", _("A nearby topic")
        EDITION = "wrong_edition", _("Wrong edition or status")

    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="judgments", db_index=False)
    role = models.CharField(max_length=10, choices=Role)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    verdict = models.CharField(max_length=15, choices=Verdict, blank=True)  # Empty once taken back.
    reason = models.CharField(max_length=15, choices=Reason, blank=True)
    evidence = models.ForeignKey(Fragment, models.PROTECT, null=True, related_name="+")
    # False after a change of need or of person, until whoever now holds the role gives it again.
    confirmed = models.BooleanField(default=True)
    revision = models.PositiveIntegerField(default=0)
    # What it was when a blind review was first revealed; agreement is measured on this.
    blind_verdict = models.CharField(max_length=15, choices=Verdict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["candidate", "role"], name="one_judgment_per_role"),
            models.CheckConstraint(
                condition=models.Q(verdict="relevant", reason="")
                | models.Q(verdict="not_relevant", evidence=None)
                | models.Q(verdict__in=["unsure", ""], reason="", evidence=None),
                name="grounds_fit_the_verdict",
            ),
        ]
