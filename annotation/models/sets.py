import secrets

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.guide_format import slot_id
from core.models import Language, User

MAX_QUOTA = 10_000


def new_seed() -> str:
    return secrets.token_hex(8)


class RelevanceSet(models.Model):
    slug = models.SlugField(_("short name"), unique=True, help_text=_("Used in links; it never changes."))
    title = models.CharField(_("title"), max_length=200)
    pool_depth = models.PositiveSmallIntegerField(
        _("pool depth"),
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("How many documents each search on each system adds to the pool."),
    )
    blind = models.BooleanField(
        _("blind review"),
        default=False,
        help_text=_(
            "The reviewer judges the whole pool before seeing the first verdicts. "
            "Applies to queries locked from now on."
        ),
    )
    members = models.ManyToManyField(User, verbose_name=_("members"), blank=True, related_name="sets")
    seed = models.CharField(max_length=16, default=new_seed, editable=False)
    # What surrounded the records in the template that the set started from: see guide_format.
    envelope = models.TextField(default="", editable=False)

    class Meta:
        ordering = ["slug"]
        verbose_name = _("set")
        verbose_name_plural = _("sets")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("set", args=[self.slug])

    @property
    def chain(self) -> str:
        return f"set:{self.slug}"


class Quota(models.Model):
    set = models.ForeignKey(RelevanceSet, models.PROTECT, related_name="quotas")
    language = models.ForeignKey(Language, models.PROTECT, verbose_name=_("language"), related_name="+")
    size = models.PositiveIntegerField(_("queries"), default=25, validators=[MaxValueValidator(MAX_QUOTA)])

    class Meta:
        ordering = ["-language_id"]
        constraints = [models.UniqueConstraint(fields=["set", "language"], name="one_quota_per_language")]
        verbose_name = _("quota")
        verbose_name_plural = _("quotas")

    def __str__(self) -> str:
        return f"{self.language_id}: {self.size}"


class Slot(models.Model):
    """A place in a set, and who works on whichever query is live in it."""

    set = models.ForeignKey(RelevanceSet, models.PROTECT, verbose_name=_("set"), related_name="slots")
    language = models.ForeignKey(Language, models.PROTECT, verbose_name=_("language"), related_name="+")
    number = models.PositiveIntegerField()
    # Past a quota that was lowered. The row stays, since withdrawn queries may point to it.
    retired = models.BooleanField(default=False)
    owner = models.ForeignKey(
        User, models.PROTECT, verbose_name=_("owner"), null=True, blank=True, related_name="+"
    )
    reviewer = models.ForeignKey(
        User, models.PROTECT, verbose_name=_("reviewer"), null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["set_id", "-language_id", "number"]  # Russian before Kyrgyz, as in the guide.
        constraints = [
            models.UniqueConstraint(fields=["set", "language", "number"], name="one_slot_per_id"),
            models.CheckConstraint(
                condition=~models.Q(owner=models.F("reviewer")) | models.Q(owner=None),
                name="owner_is_not_reviewer",
                violation_error_message=_("The reviewer must be someone who has never owned the query."),
            ),
        ]
        verbose_name = _("slot")
        verbose_name_plural = _("slots and assignment")

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("slot", args=[self.pk])

    @property
    def code(self) -> str:
        return slot_id(self.language_id, self.number)
