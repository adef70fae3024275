from contextlib import contextmanager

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
