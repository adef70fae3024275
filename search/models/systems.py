import json
from hashlib import sha256
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.canonical import canonical_json

LONG_TEXT = 2000  # characters


class System(models.Model):
    name = models.SlugField(_("name"), unique=True)
    is_active = models.BooleanField(_("fills pools"), default=True)
    is_current = models.BooleanField(_("current"), default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_current"], condition=Q(is_current=True), name="one_current_system"
            ),
            models.CheckConstraint(
                condition=Q(is_current=False) | Q(is_active=True), name="current_system_is_active"
            ),
        ]
        ordering = ["name"]
        verbose_name = _("search system")
        verbose_name_plural = _("search systems")

    def __str__(self) -> str:
        return self.name


class SystemVersion(models.Model):
    class Kind(models.TextChoices):
        LEXICAL = "lexical", _("Lexical")
        DENSE = "dense", _("Dense")
        HYBRID = "hybrid", _("Hybrid")
        OPENSEARCH = "opensearch", _("The team's OpenSearch index")
        HTTP = "http", _("The team's HTTP endpoint")

    system = models.ForeignKey(System, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    config = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "number"], name="one_version_per_number")]
        ordering = ["system_id", "number"]

    def __str__(self) -> str:
        return f"{self.system.name} v{self.number}"

    def describe(self) -> dict[str, Any]:
        # Through canonical JSON, because PostgreSQL reorders keys and a manifest must not depend on that.
        config = json.loads(canonical_json({key: _brief(value) for key, value in self.config.items()}))
        return {"name": self.system.name, "version": self.number, "kind": self.kind, "config": config}


def _brief(setting: Any) -> Any:
    """A dictionary would swamp the manifests and audit events that describe its system."""
    if isinstance(setting, str) and len(setting) > LONG_TEXT:
        return {"sha256": sha256(setting.encode()).hexdigest(), "lines": len(setting.splitlines())}
    return setting
