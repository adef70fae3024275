"""The lines of TREC's files: what a sound one holds, and what to say of one that is not. No Django."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from math import isnan, nan

from core.errors import Refused
from core.files import text_of, unpacked
from core.limits import UNPACKED_GZIP

RUN = "query Q0 document rank score tag"
QRELS = "query 0 document grade"
BEIR = "query document grade"
MOST_PROBLEMS = 20

_QUERY_HEADING = re.compile(r"qid|(query|topic)([-_]?id)?", re.IGNORECASE)
_VALUE_HEADING = re.compile(r"score|grade|rating|label|rel(evance)?", re.IGNORECASE)


class BadLine(ValueError):
    pass


def plain(content: bytes, name: str, limit: int = UNPACKED_GZIP) -> bytes:
    """The file as UTF-8. Most are ASCII, and can be too large to decode for nothing."""
    content = unpacked(content, name, limit)
    if not content.isascii() or b"\0" in content:
        # Files that were joined have byte order marks in the middle too.
        content = text_of(content, name).replace("\ufeff", "").encode(errors="replace")
        if b"\0" in content:
            raise Refused(f"{name}: This is not a text file.")
    return content


def records(content: bytes, at_start: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and fields, without blank lines, comments and a header."""
    for number, line in enumerate(content.splitlines(), 1):
        if (fields := line.decode().split()) and fields[0][0] != "#":
            if not (at_start and _is_header(fields)):
                yield number, fields
            at_start = False


def result(fields: list[str]) -> tuple[str, str, float]:
    """A run's line. As in trec_eval, the rank and whatever follows the tag are ignored."""
    if len(fields) < 6:
        raise _misshapen(fields, RUN, "This looks like qrels, which come first." if len(fields) == 4 else "")
    if len(fields) > 6 and (isnan(_number(fields[3])) or not isnan(_number(fields[5]))):
        raise _misshapen(fields, RUN, "An id cannot hold a space.")
    if isnan(score := _number(fields[4])):
        raise _not_a("number", "score", fields[4])
    return fields[0], fields[2], score


def judgment(fields: list[str], layout: str) -> tuple[str, str, int]:
    if len(fields) != layout.count(" ") + 1:
        hints = {5: "An id cannot hold a space.", 6: "This looks like a run, which comes second."}
        raise _misshapen(fields, layout, hints.get(len(fields), ""))
    if not (grade := _number(fields[-1])).is_integer() or abs(grade) > 1e9:
        raise _not_a("small whole number", "grade", fields[-1])
    return fields[0], fields[-2], int(grade)


def refusal(name: str, problems: Iterable[tuple[int, object]]) -> Refused:
    listed = [f"{name}, line {number}: {problem}" for number, problem in islice(problems, MOST_PROBLEMS + 1)]
    if len(listed) > MOST_PROBLEMS:
        listed[-1] = f"{name}: There are more problems than these {MOST_PROBLEMS}."
    return Refused(*listed)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def _is_header(fields: list[str]) -> bool:
    """Words alone, unless they show columns in another order, which numeric ids would let pass unseen."""
    if len(fields) not in (3, 4, 6) or re.search(r"(?<![Qq])\d", " ".join(fields)):
        return False
    value = 4 if len(fields) == 6 else len(fields) - 1
    return not any(
        (_QUERY_HEADING.fullmatch(field) and place != 0)
        or (_VALUE_HEADING.fullmatch(field) and place != value)
        for place, field in enumerate(fields)
    )


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return nan


def _misshapen(fields: list[str], layout: str, hint: str) -> BadLine:
    if fields[0][0] in "{[":
        hint = "This looks like JSON."
    elif max(map("".join(fields).count, ",;|")) >= max(len(fields), 2):
        hint = "Separate the fields with spaces or tabs."
    return BadLine(f"Expected `{layout}`, and found {quoted(' '.join(fields))}. {hint}".rstrip())


def _not_a(kind: str, field: str, text: str) -> BadLine:
    hint = ""
    if re.fullmatch(r"[-+]?\d+,\d+([eE][-+]?\d+)?", text):
        hint = " Write a decimal point, not a comma."
    elif text[0] == '"':
        hint = " Save the file without quotes."
    elif text[0].isalpha() and text.lower() not in ("nan", "inf"):
        hint = " Check the order of the columns."
    return BadLine(f"The {field} {quoted(text)} is not a {kind}.{hint}")
