from datetime import UTC

from django.db import models
from django.utils.translation import gettext_lazy as _

from core.canonical import digest
from core.models.accounts import User


class AuditChain(models.Model):
    """The end of one chain of events. Its row is also the lock that orders the chain's writers."""

    name = models.CharField(primary_key=True, max_length=80)
    length = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64, default="")

    def __str__(self) -> str:
        return self.name


class AuditEvent(models.Model):
    chain = models.ForeignKey(AuditChain, models.PROTECT, verbose_name=_("chain"), db_index=False)
    position = models.PositiveBigIntegerField(_("position"))
    at = models.DateTimeField(_("when"))
    actor = models.ForeignKey(User, models.PROTECT, verbose_name=_("who"), null=True, related_name="+")
    action = models.CharField(_("what"), max_length=60)
    subject = models.CharField(_("subject"), max_length=200)
    # Canonical JSON kept as text: jsonb would reorder what was hashed.
    before = models.TextField(_("before"))
    after = models.TextField(_("after"))
    hash = models.CharField(_("hash"), max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chain", "position"], name="one_event_per_position")]
        indexes = [models.Index(fields=["subject", "actor"], name="event_by_subject")]
        verbose_name = _("audit event")
        verbose_name_plural = _("history")

    def __str__(self) -> str:
        return f"{self.chain_id} #{self.position}"

    def hash_after(self, previous: str) -> str:
        at = self.at.astimezone(UTC).isoformat(timespec="microseconds")
        what = [self.action, self.subject, self.before, self.after]
        return digest([previous, self.chain_id, self.position, at, self.actor_id, *what])
