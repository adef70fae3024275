"""Parsing JSON from outside, within the limits."""

import json
from collections.abc import Callable
from typing import Any

from core import limits
from core.errors import Refused
from core.translation import gettext as _


def parse(text: str, make_object: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    too_deep = _("The JSON is nested more than %(limit)d levels deep.") % {"limit": limits.JSON_DEPTH}
    if sum(map(text.count, "[{,")) > limits.CELLS:
        raise Refused(_("The JSON has more than %(limit)d values.") % {"limit": limits.CELLS})
    try:
        content = json.loads(text, object_pairs_hook=make_object)
        json.dumps(content, ensure_ascii=False, allow_nan=False).encode()  # No NaN, and no lone surrogate.
    except RecursionError as error:
        raise Refused(too_deep) from error
    except ValueError as error:
        raise Refused(_("This is not valid JSON: %(error)s.") % {"error": error}) from error
    if _depth(content) > limits.JSON_DEPTH:
        raise Refused(too_deep)
    return content


def _depth(content: Any) -> int:
    level, depth = [content], 0
    while level := [value for value in level if isinstance(value, dict | list)]:
        level = [inner for value in level for inner in (value.values() if isinstance(value, dict) else value)]
        depth += 1
    return depth
