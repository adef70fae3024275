"""What a team would have without Taraza: OpenSearch with its `russian` analyser and one record an article."""

from collections.abc import Iterable, Sequence

from opensearchpy import OpenSearch, helpers

from benchmarks.questions import Labelled, Rankings

INDEX = "stock"
FIELDS = ("title", "heading", "text")
TYPES = ("best_fields", "most_fields")


def articles() -> list[tuple[str, ...]]:
    """Runs inside a store, so that the peer gets the very same articles."""
    from search.models import Fragment
    from search.ranking import article_id

    latest = Fragment.objects.filter(edition__is_latest=True)
    rows = latest.values_list("edition__document__code", "article", "edition__title", "heading", "text")
    return [(article_id(code, article), *texts) for code, article, *texts in rows]


class StockOpenSearch:
    def __init__(self, url: str, records: Iterable[Sequence[str]]) -> None:
        self.client = OpenSearch(url, timeout=300)
        texts = {field: {"type": "text", "analyzer": "russian"} for field in FIELDS}
        self.client.indices.create(
            index=INDEX, body={"mappings": {"properties": {"id": {"type": "keyword"}, **texts}}}
        )
        helpers.bulk(
            self.client, ({"_index": INDEX, **dict(zip(("id", *FIELDS), r, strict=True))} for r in records)
        )
        self.client.indices.refresh(index=INDEX)

    def rankings(self, queries: Sequence[Labelled], match_type: str) -> Rankings:
        def top(text: str) -> list[str]:
            query = {"multi_match": {"query": text, "fields": FIELDS, "type": match_type}}
            body = {"query": query, "collapse": {"field": "id"}, "_source": False, "size": 10}
            return [
                hit["fields"]["id"][0] for hit in self.client.search(index=INDEX, body=body)["hits"]["hits"]
            ]

        return {query.id: top(query.query) for query in queries}
