from typing import ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.models.accounts import Language, Roles, User


class InvitationManager(models.Manager["Invitation"]):
    def open(self) -> models.QuerySet[Invitation]:
        """An invitation lapses with the role of the admin who gave it."""
        return self.filter(
            expires_at__gt=timezone.now(), invited_by__is_active=True, invited_by__is_admin=True
        )


class Invitation(Roles):
    """A link that creates one account. Only its SHA-256 is kept, and only until it is used or revoked."""

    name = models.CharField(_("for whom"), max_length=150)
    languages = models.ManyToManyField(Language, verbose_name=_("reads"), blank=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    expires_at = models.DateTimeField()

    objects: ClassVar[InvitationManager] = InvitationManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
