import pytest

from tests.annotation.conftest import (  # noqa: F401
    agreed,
    approved,
    blind,
    inline,
    laws,
    locked,
    ready,
    release,
    slot,
    submitted,
)


@pytest.fixture(autouse=True)
def _jobs_finish_within_the_request(inline):  # noqa: F811
    pass
