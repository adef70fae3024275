"""Search systems: named ways to rank documents, each a line of immutable versions."""

import json
import re
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.utils.translation import gettext as _

from core import audit
from core.accounts import require_engineer
from core.errors import Refused
from core.models import AuditEvent, User
from search import kinds
from search.models import System, SystemVersion
from search.neural import loading, upkeep

_NAME = re.compile(r"[-A-Za-z0-9_]{1,50}")
_INSTALLED = "system.installed"
_ENLISTED = "system.enlisted"


def current() -> SystemVersion:
    return _latest().get(system__is_current=True)


def active() -> list[SystemVersion]:
    return list(_latest().filter(system__is_active=True))


def latest() -> list[SystemVersion]:
    """The latest version of every system."""
    return list(_latest())


def named(name: str) -> SystemVersion:
    versions = {version.system.name: version for version in _latest()}
    if name not in versions:
        raise Refused(
            _("No search system is named “%(name)s”. Known systems: %(known)s.")
            % {"name": name, "known": ", ".join(versions)}
        )
    return versions[name]


def name_problems(name: str) -> list[str]:
    message = _("A system's name has up to 50 Latin letters, digits, hyphens or underscores.")
    return [] if _NAME.fullmatch(name) else [message]


@transaction.atomic
def save(actor: User | None, name: str, kind: str, config: dict[str, Any]) -> SystemVersion:
    """Create a system, or its next version. Settings left out of `config` take their defaults.

    Saving what the latest version already holds makes none.
    """
    require_engineer(actor)
    if problems := name_problems(name):
        raise Refused(*problems)
    if kind not in SystemVersion.Kind.values:
        raise Refused(_("There is no kind of system called “%(kind)s”.") % {"kind": kind})
    config = kinds.get(kind).Settings.checked(config).config
    audit.lock(audit.SITE)
    last = _latest().filter(system__name=name).first()
    if last and (last.kind, last.config) == (kind, config):
        return last
    unbuilt = upkeep.lacks_vectors(SystemVersion(kind=kind, config=config))
    # A new system that cannot answer yet would only fail every pool.
    system = last.system if last else System.objects.create(name=name, is_active=not unbuilt)
    version = system.versions.create(number=last.number + 1 if last else 1, kind=kind, config=config)
    action, before = ("system.changed", last.describe()) if last else ("system.created", None)
    _record(actor, action, system, before, version.describe())
    if unbuilt:
        upkeep.request(actor)
    return version


@transaction.atomic
def make_current(actor: User | None, system: System) -> None:
    """Make a system the team's search, which also makes it fill pools."""
    require_engineer(actor)
    audit.lock(audit.SITE)
    before = current()
    if before.system != system:
        _require_vectors(system)
        System.objects.filter(is_current=True).update(is_current=False)
        System.objects.filter(pk=system.pk).update(is_current=True, is_active=True)
        _record(actor, "system.made_current", system, before.describe(), current().describe())
    system.refresh_from_db()


@transaction.atomic
def set_active(actor: User | None, system: System, active: bool) -> None:
    require_engineer(actor)
    audit.lock(audit.SITE)
    system.refresh_from_db()
    if system.is_active == active:
        return
    if system.is_current:
        raise Refused(_("The current system always fills pools. Make another system current first."))
    if active:
        _require_vectors(system)
    system.is_active = active
    system.save(update_fields=["is_active"])
    action = "system.activated" if active else "system.deactivated"
    _record(actor, action, system, {"is_active": not active}, {"is_active": active})


@transaction.atomic
def enlist(name: str) -> None:
    """Let a built-in system fill pools once it has its vectors, unless that was ever decided before."""
    version = named(name)
    audit.lock(audit.SITE)
    decisions = (_ENLISTED, "system.activated", "system.deactivated", "system.made_current")
    decided = AuditEvent.objects.filter(chain=audit.SITE, subject=f"system:{name}", action__in=decisions)
    if not (decided.exists() or upkeep.lacks_vectors(version)):
        System.objects.filter(pk=version.system_id).update(is_active=True)
        _record(None, _ENLISTED, version.system, {"is_active": False}, {"is_active": True})


def changes_since(moment: datetime) -> list[dict[str, Any]]:
    """What people did to systems from that moment on, oldest first."""
    events = AuditEvent.objects.filter(chain=audit.SITE, action__startswith="system.", at__gte=moment)
    return [
        {
            "at": event.at.isoformat(timespec="seconds"),
            "actor": event.actor.username if event.actor else None,
            "action": event.action,
            "system": event.subject.removeprefix("system:"),
            "before": json.loads(event.before),
            "after": json.loads(event.after),
        }
        for event in events.exclude(action__in=[_INSTALLED, _ENLISTED])
        .select_related("actor")
        .order_by("position")
    ]


def _require_vectors(system: System) -> None:
    """Without them it would fail every pool, and hold up every query."""
    if upkeep.lacks_vectors(named(system.name)):
        loading.require()
        raise Refused(_("The corpus has not been embedded with this system's model yet."))


def _latest() -> QuerySet[SystemVersion]:
    if not System.objects.exists():
        _install()
    versions = SystemVersion.objects.alias(last=Max("system__versions__number")).filter(number=F("last"))
    return versions.select_related("system").order_by("system__name")


@transaction.atomic
def _install() -> None:
    audit.lock(audit.SITE)
    if not System.objects.exists():
        for name in ("lexical", "dense", "hybrid"):
            first = name == "lexical"
            system = System.objects.create(name=name, is_current=first, is_active=first)
            version = system.versions.create(
                number=1, kind=name, config=kinds.get(name).Settings.checked({}).config
            )
            _record(None, _INSTALLED, system, None, version.describe())


def _record(actor: User | None, action: str, system: System, before: object, after: object) -> None:
    audit.record(audit.SITE, actor, action, f"system:{system.name}", before=before, after=after)
