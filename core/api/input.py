"""Reading what a client sent."""

import json
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError

from core import limits


class JsonParser(parsers.BaseParser):
    """Lets through only JSON that can be walked, stored and quoted in an error."""

    media_type = "application/json"

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            content = json.load(stream)
            json.dumps(content, ensure_ascii=False, allow_nan=False).encode()  # Lone surrogates, infinity.
            if not _too_deep(content):
                return content
        except ValueError as error:
            raise ParseError(_("The body is not valid JSON: %(error)s") % {"error": error}) from error
        except RecursionError:
            pass
        raise ParseError(
            _("The JSON is nested more than %(limit)d levels deep.") % {"limit": limits.JSON_DEPTH}
        )


class Body(serializers.Serializer):
    """A field that is not listed is refused, so that a misspelt one is not taken for done."""

    def to_internal_value(self, data: Any) -> Any:
        given = data if isinstance(data, Mapping) else {}
        problems: Any = {name: _("There is no such field.") for name in given if name not in self.fields}
        try:
            values = super().to_internal_value(data)
        except serializers.ValidationError as error:
            problems |= error.detail
        if problems:
            raise serializers.ValidationError(problems)
        return values


def checked(serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    form = serializer(data=data)
    form.is_valid(raise_exception=True)
    return form.validated_data


def _too_deep(content: Any) -> bool:
    level = [content]
    for _depth in range(limits.JSON_DEPTH):
        nested = (
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        )
        level = [child for children in nested for child in children]
    return bool(level)
