from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models.pools import Candidate
from annotation.models.queries import Query
from core.models import User


class Comment(models.Model):
    """A message in a candidate's thread or, with no candidate, a note on the whole query."""

    query = models.ForeignKey(Query, models.PROTECT, related_name="comments")
    candidate = models.ForeignKey(Candidate, models.PROTECT, null=True, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class SignOff(models.Model):
    """A reviewer's signature under exact content. Releases are made of these and nothing else."""

    query = models.ForeignKey(Query, models.PROTECT, verbose_name=_("query"), related_name="sign_offs")
    owner = models.ForeignKey(User, models.PROTECT, verbose_name=_("owner"), related_name="+")
    reviewer = models.ForeignKey(User, models.PROTECT, verbose_name=_("reviewer"), related_name="+")
    content = models.TextField(_("signed content"))
    digest = models.CharField(_("hash"), max_length=64)
    signed_at = models.DateTimeField(_("signed"), auto_now_add=True)
    voided_at = models.DateTimeField(_("voided"), null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["query"], condition=models.Q(voided_at=None), name="one_standing_sign_off"
            ),
            models.CheckConstraint(condition=~models.Q(owner=models.F("reviewer")), name="two_people_sign"),
        ]
        verbose_name = _("sign-off")
        verbose_name_plural = _("sign-offs")

    def __str__(self) -> str:
        return self.digest[:12]
