"""Keeping what is slow to work out from records that never change."""

import json
from collections.abc import Mapping
from typing import Any

from core.models import Derived
from core.triggers import migrations_pending


def get(key: str) -> Any:
    """None if it is not kept."""
    return json.loads(Derived.objects.filter(key=key).values_list("content", flat=True).first() or "null")


def keep(values: Mapping[str, object]) -> None:
    """All of these or none."""
    rows = [Derived(key, json.dumps(value, ensure_ascii=False)) for key, value in values.items()]
    Derived.objects.bulk_create(rows, update_conflicts=True, update_fields=["content"], unique_fields=["key"])


def after_migrate(plan: object = None, **signal: Any) -> None:
    """A new version may work them out in another way."""
    if plan and not migrations_pending():
        Derived.objects.all().delete()
