from contextlib import contextmanager

from django.urls import URLPattern, get_resolver

from tests.annotation.records import everything

NEED = {
    "need": "Сколько дней отдыха положено работнику",
    "origin": "real_user",
    "kind": "situation",
    "law": "in_force",
    "public_only": "on",
}
ALL_CONFIRMED = ["wording", "language", "completeness"]


@contextmanager
def nothing_changes():
    before = everything()
    yield
    assert everything() == before


def routes(resolver=None, prefix=""):
    """Every URL pattern of the site, with its name."""
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLPattern):
            yield prefix + str(entry.pattern), entry.name
        else:
            yield from routes(entry, prefix + str(entry.pattern))
