import pytest

from tests.search.remote.servers import serving


@pytest.fixture
def endpoint(settings):
    """A server that is the one allowed host."""
    with serving() as server:
        settings.SEARCH_HOSTS_WITH_SECRETS = server.url
        yield server


@pytest.fixture
def cluster(store, settings):
    """The address of the suite's OpenSearch, allowed as the team's own."""
    settings.SEARCH_HOSTS_WITH_SECRETS = settings.OPENSEARCH_URL
    return settings.OPENSEARCH_URL
