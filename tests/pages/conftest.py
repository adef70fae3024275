"""A logged-in browser for each of the cast, and the workflow's own fixtures for a query in each state."""

import pytest

from annotation import importing
from annotation.guide_format import GuideFile, Record
from annotation.models import Query
from tests.annotation.conftest import (  # noqa: F401
    agreed,
    approved,
    blind,
    completed,
    inline,
    laws,
    locked,
    ready,
    release,
    slot,
    submitted,
)
from tests.pages.browsing import Browser
from tests.team import WORDINGS


def _browser(name):
    @pytest.fixture(name=name)
    def logged_in(people):
        return Browser(getattr(people, name))

    return logged_in


admin, owner, reviewer, third, engineer, superuser = map(
    _browser, ["admin", "owner", "reviewer", "third", "engineer", "superuser"]
)


@pytest.fixture(autouse=True)
def _jobs_finish_within_the_request(inline):  # noqa: F811
    pass


@pytest.fixture
def imported(laws):  # noqa: F811
    """A draft that came with labels, one of which no search would find."""
    record = Record("ru-01", "ru", WORDINGS["ru"], ["101", "a.pdf"])
    importing.import_queries(None, laws.slug, GuideFile([record], "", []))
    return Query.objects.get()
