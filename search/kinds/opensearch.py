"""The team's own OpenSearch index, searched with their query."""

from collections.abc import Generator, Mapping
from contextlib import closing
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search.engines.base import MAX_RESULTS
from search.kinds.base import BaseSettings
from search.ranking import Question, Ranking
from search.remote import calls, collapsing, fields, indexes, templates

_ALWAYS_READ = [*calls.PARTIAL, "_scroll_id", "hits.total", "hits.hits._index"]


class Settings(BaseSettings):
    address = fields.AddressField()
    index = forms.RegexField(r"\A[\w*][\w*,.+:-]*\Z", label=_("Index"), strip=True, max_length=255)
    template = fields.TemplateField('{"query": {"match": {"text": "%SearchText%"}}}', opensearch=True)
    pipeline = forms.CharField(label=_("Search pipeline, if any"), initial="", required=False, max_length=255)
    code = fields.code_path()
    article = fields.article_path()


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    paths = collapsing.Paths(indexes.in_hit(config["code"]), indexes.in_hit(config["article"]), "_score")
    return collapsing.rank(_pages(config, question, _only(paths)), paths, question)


def _pages(config: Mapping[str, Any], question: Question, only: str) -> Generator[collapsing.Page]:
    index = indexes.Searchable(config["address"], config["index"], config["pipeline"], only)
    for size in collapsing.sizes(question.k):
        body = templates.fill(config["template"], question.text, size) | {"from": 0, "size": size}
        hits, total = index.search(body | {"track_total_hits": size + 1})
        yield collapsing.Page(hits)
        if total <= size:  # A pipeline may drop hits, so a short list alone is not the end.
            return
        if size == MAX_RESULTS:
            break
    if len(hits) == MAX_RESULTS:
        # A few long codes can fill all these. Rescoring, which a scroll refuses, has had its say in them.
        body.pop("rescore", None)
        with closing(index.scroll(body)) as rest:
            for hits, _total in rest:
                yield collapsing.Page(hits, follows=True)


def _only(paths: collapsing.Paths) -> str:
    """Keep texts and vectors out of the reply. Trimming `_source` would hide them from a reranker too."""
    wanted = []
    for path in filter(None, paths):
        top, dot, field = path.partition(".")
        wanted += [path, top + dot + field.replace(".", r"\.")]  # nested objects, or one key with dots
    return ",".join([*_ALWAYS_READ, *(f"hits.hits.{path}" for path in dict.fromkeys(wanted))])
