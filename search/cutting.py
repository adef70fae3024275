"""Cutting an edition into fragments along its articles. Nothing but white space between them is lost."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from search import articles

STRETCH = 3000  # characters in a fragment of text that has no articles
MAX_TITLE_LINES = 4  # that may follow a line such as "Глава 5" and still be its heading

_KINDS = "глава|раздел|подраздел|параграф|§|часть|бап|бөлүм|бөлүмчө|бөлүк|бөлүкчө"
_ORDINAL = r"[0-9IVXLCХІ][-0-9IVXLCХІ¹²³⁴-⁹]*"
_SECTION = re.compile(
    rf"({_KINDS})\s*{_ORDINAL}(?!\w)"
    rf"|(?:{_ORDINAL}|\w+(?:нчи|нчы|нчү|нчу))[\s.–-]*({_KINDS})(?!\w)"
    r"|(?:общая|особенная|жалпы|өзгөчө) (часть|бөлүк)$"
    rf"|({_KINDS}) \w+(?:ая|ья|ый|ой|ий)(?:\.|$)",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    article: str = ""
    section: str = ""
    heading: str = ""
    text: str = ""


def cut(text: str) -> list[Piece]:
    """At least one piece. Sections, headings and texts, read in order, are the whole text."""
    lines = text.split("\n")
    numbers = _without_contents(articles.find(lines), lines)
    headings = list(numbers)
    starts = [_section_start(lines, after + 1, at) for after, at in pairwise([-1, *headings])]
    ends = [*starts, len(lines)]
    pieces = [Piece(text=stretch) for stretch in _stretches(_joined(lines[: ends[0]]))]
    for at, start, end in zip(headings, starts, ends[1:], strict=True):
        section, body = _joined(lines[start:at]), _joined(lines[at + 1 : end])
        pieces.append(Piece(numbers[at], section, lines[at].strip(), body))
    return pieces or [Piece()]


def _joined(lines: Sequence[str]) -> str:
    return "\n".join(lines).strip()


def _section_start(lines: Sequence[str], floor: int, heading: int) -> int:
    """The first line of the chapter and section headings that stand right before an article."""
    start, kinds, title_lines = heading, set(), 0
    for at in range(heading - 1, floor - 1, -1):
        line = lines[at].strip()
        if not line:
            continue
        match = _SECTION.match(line)
        if match and line[-1] not in ",;:":
            kind = "".join(match.groups("")).lower()
            if kind in kinds:  # an empty chapter, or a list of chapters
                break
            kinds.add(kind)
            start, title_lines = at, 0
        elif line[-1] in ".;:" or (title_lines := title_lines + 1) > MAX_TITLE_LINES:
            break
    return start


def _without_contents(numbers: dict[int, str], lines: Sequence[str]) -> dict[int, str]:
    """Leave out a table of contents: the act's headings over again, before or after it, with no bodies."""
    headings = list(numbers)
    again = next((at for at in headings[1:] if numbers[at] == numbers[headings[0]]), None)
    if again is None:
        return numbers
    bare = {
        at
        for at, following in pairwise([*headings, len(lines)])
        if not _joined(lines[at + 1 : _section_start(lines, at + 1, following)])
    }
    first = {at: number for at, number in numbers.items() if at < again}
    second = {at: number for at, number in numbers.items() if at >= again}
    for contents, body in ((first, second), (second, first)):
        known = set(body.values())
        if 2 * sum(at in bare and number in known for at, number in contents.items()) >= len(contents):
            return body
    return numbers


def _stretches(text: str) -> Iterator[str]:
    """Cut at paragraph ends; inside a paragraph only where it alone would make two fragments."""
    start = 0
    while start < len(text):
        limit, end = start + STRETCH, len(text)
        if end > limit:
            ends = (
                text.rfind("\n", start + STRETCH // 3, limit),
                text.find("\n", limit, limit + STRETCH),
                end if end <= limit + STRETCH else -1,
                text.rfind(" ", start + 1, limit),
                limit,
            )
            end = next(at for at in ends if at >= 0)
        if stretch := text[start:end].strip():
            yield stretch
        start = end
