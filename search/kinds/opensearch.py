"""The team's own OpenSearch index, searched with their query."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search.engines.base import MAX_RESULTS
from search.kinds.base import BaseSettings
from search.ranking import Question, Ranking
from search.remote import calls, collapsing, fields, indexes, templates

_ALWAYS_READ = ["timed_out", "terminated_early", "_shards.failed", "hits.total", "hits.hits._index"]


class Settings(BaseSettings):
    address = fields.AddressField()
    index = forms.RegexField(r"\A[\w*][\w*,.+:-]*\Z", label=_("Index"), strip=True, max_length=255)
    template = fields.TemplateField('{"query": {"match": {"text": "%SearchText%"}}}', opensearch=True)
    pipeline = forms.CharField(label=_("Search pipeline, if any"), initial="", required=False, max_length=255)
    code = fields.code_path()
    article = fields.article_path()


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    paths = collapsing.Paths(indexes.in_hit(config["code"]), indexes.in_hit(config["article"]), "_score")
    parameters = {**indexes.STRICT, "filter_path": _only(paths)}
    if config["pipeline"]:
        parameters["search_pipeline"] = config["pipeline"]
    address = indexes.search_address(config["address"], config["index"])

    def ask(size: int) -> collapsing.Reply:
        body = templates.fill(config["template"], question.text, size)
        body |= {"from": 0, "size": size, "track_total_hits": size + 1}
        hits, total = indexes.hits(calls.call("POST", address, parameters, body))
        # A pipeline may drop hits, so a short list is the end only when no wider one can be asked for.
        return collapsing.Reply(hits, total > size and (len(hits) >= size or size < MAX_RESULTS))

    return collapsing.rank(ask, paths, question)


def _only(paths: collapsing.Paths) -> str:
    """Keep texts and vectors out of the reply. Trimming `_source` would hide them from a reranker too."""
    wanted = []
    for path in filter(None, paths):
        top, dot, field = path.partition(".")
        wanted += [path, top + dot + field.replace(".", r"\.")]  # nested objects, or one key with dots
    return ",".join([*_ALWAYS_READ, *(f"hits.hits.{path}" for path in dict.fromkeys(wanted))])
