"""Word's runs, paragraphs and tables as plain text, a paragraph or a table row on each line."""

import re
from itertools import pairwise

from search import articles

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Old Kyrgyz fonts had other letters in the places of ң and ө. Soft hyphens and the like split words unseen.
_MENDED = str.maketrans("ӊӉѳѲɵƟ", "ңҢөӨөӨ", "\u00ad\u200b\ufeff")


class Paragraphs:
    """A reader calls these methods in the order of the document."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._runs: list[str] = []
        self._wrapped = False
        self._rows: list[list[int]] = []  # for each open row, the lines at which its cells begin

    def add(self, run: str, *, raised: bool = False) -> None:
        if raised:  # 21¹ is article 21-1, and must not read as 211.
            run = re.sub(r"\A\s*[0-9]+", lambda digits: digits[0].translate(_RAISED), run)
        self._runs.append(run.translate(_MENDED))

    def break_line(self) -> None:
        self.end_paragraph()
        self._wrapped = True

    def end_paragraph(self) -> None:
        line = " ".join("".join(self._runs).split())
        # Typists break a long heading by hand; a list's item, such as "а) …", is a line of its own.
        if self._wrapped and self._lines and line[:1].islower() and line[1:2] != ")":
            self._lines[-1] += f" {line}"
        elif line:
            self._lines.append(line)
        self._runs, self._wrapped = [], False

    def open_row(self) -> None:
        self.end_paragraph()
        self._rows.append([len(self._lines)])

    def end_cell(self) -> None:
        self.end_paragraph()
        if self._rows:
            self._rows[-1].append(len(self._lines))

    def close_row(self) -> None:
        self.end_cell()
        starts = self._rows.pop()
        cells = [self._lines[start:end] for start, end in pairwise(starts) if end > start]
        only_for_layout = len(cells) < 2 or any(len(cell) > 1 and articles.find(cell) for cell in cells)
        if not only_for_layout:
            self._lines[starts[0] :] = [" | ".join(" ".join(cell) for cell in cells)]

    def text(self) -> str:
        self.end_paragraph()
        return "\n".join(self._lines)
