"""Finding the lines at which an act's articles begin, and the articles' numbers."""

import re
from collections import Counter
from collections.abc import Sequence

_DASH = r"[-‐-―−]"
_DIGITS = r"(?=[ЗзОо]{0,2}[0-9])[0-9ЗзОо]{1,6}"  # Scans and typists put letters for 3 and 0.
_RAISED = r"[⁰¹²³⁴-⁹]{1,3}|<sup>[0-9]{1,3}</sup>"
_NUMBER = rf"(?P<number>{_DIGITS}(?:\s?{_DASH}\s?[0-9]{{1,3}}|\.[0-9]{{1,3}}|\s?(?:{_RAISED})){{0,3}})"
_OPENING = r"[\s\ufeff]*(?P<quote>[\"«“])?"
_CLOSING = r"(?:\s*(?P<dot>\.)|\s|$)\s*(?P<title>.*)"
_HEADINGS = (
    re.compile(rf"{_OPENING}(?:[СC]татья|СТАТЬЯ)\s*(?>{_NUMBER})(?P<late>){_CLOSING}"),
    re.compile(
        rf"{_OPENING}{_NUMBER}\s*{_DASH}?\s*(?i:берене|статья)(?P<late>[0-9]{{1,2}}|{_RAISED})?{_CLOSING}"
    ),
)
_AS_DIGITS = str.maketrans("ЗзОо⁰¹²³⁴⁵⁶⁷⁸⁹", "33000123456789")
_REPEALED_IN_A_ROW = 3  # how many numbers may be missing where the sequence still counts as going on


def find(lines: Sequence[str]) -> dict[int, str]:
    """The number of the article that begins at each such line, in order. A number may repeat."""
    found = {at: heading for at, line in enumerate(lines) if (heading := _heading(line))}
    return _raised_again(_own(found))


def title(heading: str) -> str:
    """An article's heading without its number."""
    match = _HEADINGS[0].match(heading) or _HEADINGS[1].match(heading)
    return match["title"].strip() if match else heading


def _heading(line: str) -> tuple[str, bool] | None:
    """The article's number, and whether the line opens with a quotation mark."""
    match = _HEADINGS[0].match(line) or _HEADINGS[1].match(line)
    if not match:
        return None
    title = match["title"].rstrip()
    if title and not match["dot"] and (title[0].islower() or title[-1] in ".,;:"):
        return None  # a sentence about an article
    written = match["number"] + (f"-{match['late']}" if match["late"] else "")
    parts = re.findall(r"[0-9ЗзОо]+(?:\.[0-9]+)*|[⁰¹²³⁴-⁹]+", written)
    return "-".join(parts).translate(_AS_DIGITS), bool(match["quote"])


def _base(number: str) -> int:
    return int(re.split(r"[-.]", number)[0])


def _own(found: dict[int, tuple[str, bool]]) -> dict[int, str]:
    """Leave out the articles of other acts that an amending law quotes.

    An inserted article sometimes keeps the quotation mark of the law that added it; it fills a gap in
    the sequence.
    """
    unquoted = {number for number, quoted in found.values() if not quoted}
    own: dict[int, str] = {}
    last = None
    for at, (number, quoted) in found.items():
        if not quoted or (last is not None and number not in unquoted and 0 <= _base(number) - last <= 1):
            own[at], last = number, _base(number)
    return own


def _raised_again(numbers: dict[int, str]) -> dict[int, str]:
    """Restore superscripts that a conversion flattened: in 214, 2141, 215 the second is 214-1."""
    last_at = {number: at for at, number in numbers.items()}
    inserted: Counter[str] = Counter()  # for each number so far, how many articles were inserted after it
    restored = dict(numbers)
    last = 0
    for at, number in numbers.items():
        if not number.isdigit():
            continue
        following = range(last + 1, last + 2 + _REPEALED_IN_A_ROW)
        jumps = len(number) > len(str(last)) and int(number) not in following
        if jumps and any(last_at.get(str(later), -1) > at for later in following):
            splits = ((number[:-length], number[-length:]) for length in (1, 2))
            if base := next((b for b, tail in splits if b in inserted and tail == str(inserted[b] + 1)), ""):
                inserted[base] += 1
                restored[at] = f"{base}-{inserted[base]}"
                continue
        inserted[number], last = 0, int(number)
    return restored
