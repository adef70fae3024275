"""What is wrong with an installation, and the cure. Each app lists its `CHECKS` in its `checkup` module."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from importlib import import_module

from django.apps import apps
from django.template.defaultfilters import filesizeformat
from django.utils.module_loading import module_has_submodule
from django.utils.translation import gettext as _

FULL_BYTES = 500 << 20
LOW_SHARE = 0.1  # OpenSearch moves its shards off a node that has less, and stops writing at half of it.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finding:
    what: str
    cure: str
    fault: bool = True  # Otherwise a warning: everything works for now.
    page: str = ""  # the name of the URL where the cure is


@dataclass(frozen=True)
class Check:
    title: object  # translated lazily
    look: Callable[[], Iterable[Finding]]
    reads_records: bool = True


@dataclass(frozen=True)
class Result:
    title: str
    findings: list[Finding] = field(default_factory=list)
    checked: bool = True

    @property
    def faulty(self) -> bool:
        return any(finding.fault for finding in self.findings)


def examine() -> Iterator[Result]:
    """The first check is the database's. Where that finds a fault, those that read records are left out."""
    database, *others = _declared()
    yield (records := _result(database))
    for check in others:
        yield (
            Result(str(check.title), checked=False)
            if check.reads_records and records.faulty
            else _result(check)
        )


def room(place: object, free: int, total: int) -> Iterator[Finding]:
    """A finding if this disk is nearly full."""
    if free < max(FULL_BYTES, total * LOW_SHARE):
        sizes = {"place": place, "free": filesizeformat(free), "total": filesizeformat(total)}
        what = _("The disk of %(place)s has %(free)s free of %(total)s.") % sizes
        yield Finding(what, _("Free some space there, or enlarge the disk."), fault=free < FULL_BYTES)


def _result(check: Check) -> Result:
    try:
        return Result(str(check.title), list(check.look()))
    except Exception as error:  # It is wanted most when things are broken in ways that nobody foresaw.
        log.exception("A check failed")
        what = _("The check itself failed: %(error)s") % {"error": f"{type(error).__name__}: {error}"}
        return Result(str(check.title), [Finding(what, _("Check again, and then read the server's log."))])


def _declared() -> Iterator[Check]:
    for app in reversed(list(apps.get_app_configs())):  # from `core` upwards
        if module_has_submodule(app.module, "checkup"):
            yield from import_module(f"{app.name}.checkup").CHECKS
