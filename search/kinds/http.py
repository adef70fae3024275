"""The team's own search behind an HTTP endpoint that answers with JSON."""

import json
from collections.abc import Generator, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from search.kinds.base import BaseSettings
from search.ranking import Question, Ranking
from search.remote import calls, collapsing, fields, templates


class Settings(BaseSettings):
    address = fields.AddressField()
    method = forms.ChoiceField(label=_("Method"), choices=[("POST", "POST"), ("GET", "GET")], initial="POST")
    template = fields.TemplateField('{"query": "%SearchText%", "size": "%Size%"}', opensearch=False)
    hits = fields.path(_("Field with the list of hits, unless the reply is that list"), "hits")
    code = fields.code_path()
    article = fields.article_path()
    score = fields.path(_("Field with the score, if any"))


def rank(config: Mapping[str, Any], question: Question) -> Ranking:
    paths = collapsing.Paths(config["code"], config["article"], config["score"])
    return collapsing.rank(_pages(config, question), paths, question)


def _pages(config: Mapping[str, Any], question: Question) -> Generator[collapsing.Page]:
    """An endpoint whose hits never end runs into the limit on a reply's size."""
    for size in collapsing.sizes(question.k):
        request = templates.fill(config["template"], question.text, size)
        if config["method"] == "GET":
            reply = calls.call("GET", config["address"], {k: _parameter(v) for k, v in request.items()})
        else:
            reply = calls.call("POST", config["address"], {}, request)
        hits = calls.pick(reply, config["hits"])
        if not isinstance(hits, list):
            raise calls.malformed(config["hits"] or "[…]")
        yield collapsing.Page(hits)
        if len(hits) < size or templates.SIZE not in config["template"]:
            return


def _parameter(value: Any) -> Any:
    """A list repeats its parameter, and whatever else is not a string goes as JSON."""
    if isinstance(value, list):
        return [_parameter(each) for each in value]
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
