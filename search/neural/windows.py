"""Cutting a long text into windows that a model reads whole. Pure: no Django, and no model."""

import re
from collections.abc import Sequence

type Span = tuple[int, int]

# Where a window may end, best first: at a paragraph, a sentence, a word.
_BREAKS = (re.compile(r"\n"), re.compile(r"(?<=[.;!?])\s"), re.compile(r"\s"))


def spans(text: str, tokens: Sequence[int], room: int) -> list[Span]:
    """Spans that cover the text, of at most `room` tokens each. `tokens` says where each token starts."""
    found, start, first = [], 0, 0
    while len(tokens) - first > room:
        earliest, latest = tokens[first + room // 2], tokens[first + room]
        breaks = ([at.start() for at in kind.finditer(text, earliest, latest)] for kind in _BREAKS)
        end = max(next((places[-1] for places in breaks if places), latest), start + 1)
        found.append((start, end))
        start = end
        while first < len(tokens) and tokens[first] < end:
            first += 1
    return [*found, (start, len(text))]


def shown(label: str, text: str, span: Span) -> str:
    """What a model reads: every window repeats what its article is about."""
    return f"{label}\n{text[span[0] : span[1]].strip()}".strip()
