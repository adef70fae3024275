from typing import Any

from django.apps import AppConfig
from django.core.management import call_command
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.translation import gettext_lazy as _


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = _("People and history")

    def ready(self) -> None:
        from core import derived, mail, triggers  # noqa: F401  Importing `mail` registers its job.
        from core.login import resets  # noqa: F401  So does this.

        connection_created.connect(_without_jit)
        pre_migrate.connect(triggers.before_migrate, sender=self)
        post_migrate.connect(triggers.after_migrate, sender=self)
        post_migrate.connect(derived.after_migrate, sender=self)
        post_migrate.connect(_make_cache_table, sender=self)


def _without_jit(connection: Any, **signal: object) -> None:
    """PostgreSQL overprices a page's subqueries, and would compile them anew at every request."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")


def _make_cache_table(**signal: object) -> None:
    call_command("createcachetable", verbosity=0)
