"""The lexical engines: tantivy when embedded, OpenSearch on a server."""

from django.conf import settings

from search.engines.base import Engine


def configured_name() -> str:
    return "opensearch" if settings.OPENSEARCH_URL else "tantivy"


def configured() -> Engine:
    """Each client library is imported only where it is used."""
    if settings.OPENSEARCH_URL:
        from search.engines.opensearch import OpenSearchEngine

        return OpenSearchEngine(settings.OPENSEARCH_URL)
    from search.engines.tantivy import TantivyEngine

    return TantivyEngine(settings.TARAZA_HOME / "index")
