"""Reading TREC's qrels and run files. Pure: no Django."""

import re
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from math import isnan

from core import limits
from core.errors import Refused
from core.translation import gettext as _
from evaluation.files import trec_lines as lines
from evaluation.files.trec_lines import BadLine, quoted

# A run's line, as what precedes the document and what follows the score.
_FRAME = re.compile(
    rb"((?!#)([!-~]++)[ \t]++[!-~]++[ \t]++)(?:\S++[ \t]++){2}\S++([ \t]++[!-~]++[ \t]*+\r?\n)"
)
_WINDOW = 1 << 11, 1 << 16  # the fewest and the most bytes of a run that are taken at once


def read_qrels(content: bytes, name: str) -> dict[str, dict[str, int]]:
    """Each query's grades, from TREC's four columns or BEIR's three."""
    qrels: dict[str, dict[str, int]] = defaultdict(dict)

    def problems() -> Iterator[tuple[int, object]]:
        layout = ""
        for number, fields in lines.records(lines.plain(content, name)):
            layout = layout or {3: lines.BEIR, 4: lines.QRELS}.get(len(fields), "")
            try:
                query, code, grade = lines.judgment(fields, layout or lines.QRELS)
            except BadLine as problem:
                yield number, problem
                continue
            if (first := qrels[query].setdefault(code, grade)) != grade:
                yield (
                    number,
                    f"Document {quoted(code)} already has the grade {first} in query {quoted(query)}.",
                )

    if (refusal := lines.refusal(name, problems())).problems:
        raise refusal
    if not qrels:
        raise Refused(f"{name}: The file holds no judgments.")
    return dict(qrels)


def read_run(content: bytes, name: str) -> dict[str, list[str]]:
    """Each query's codes, best first."""
    return dict(rankings(content, name))


def read_sent_run(content: bytes, name: str) -> dict[str, list[str]]:
    """`read_run` for a web process, which others are waiting for. Its cost goes by lines and fields."""
    content = lines.plain(content, name, limits.UPLOAD)
    too_many = max(content.count(b"\n"), content.count(b"\r")) > limits.ROWS
    if too_many or max(map(len, content.splitlines()), default=0) > limits.RUN_LINE:
        problem = _("An uploaded run may hold up to %(lines)d lines of %(bytes)d bytes.")
        raise Refused(f"{name}: " + problem % {"lines": limits.ROWS, "bytes": limits.RUN_LINE})
    return read_run(content, name)


def rankings(content: bytes, name: str) -> Iterator[tuple[str, list[str]]]:
    """`read_run` a query at a time, in a fraction of the memory. It may refuse after it has yielded."""
    content = lines.plain(content, name)
    try:
        if not (results := _results(content)):
            raise Refused(f"{name}: The file holds no results.")
        for query, (codes, scores) in results.items():
            ranking = ranked(" ".join(codes).split(" "), scores)
            if len(set(ranking)) < len(ranking):
                raise BadLine
            yield query, ranking
    except BadLine:
        raise lines.refusal(name, _run_problems(content)) from None


def ranked(codes: Iterable[str], scores: Iterable[float]) -> list[str]:
    """trec_eval's order: by falling score in single precision, and then by falling code."""
    return [code for _score, code in sorted(zip(array("f", scores), codes, strict=True), reverse=True)]


def require_match(qrels_ids: Collection[str], run_ids: Collection[str], name: str) -> None:
    """A run that answers none of the judged queries is the wrong file, and not a run that scores zero."""
    if set(qrels_ids).isdisjoint(run_ids):
        raise Refused(
            f"{name}: None of its query ids matches a judged query. "
            f"The run has {examples(run_ids)}; the judgments have {examples(qrels_ids)}."
        )


def examples(ids: Collection[str]) -> str:
    first = ", ".join(map(quoted, sorted(ids)[:3])) or "none"
    return f"{first} and {len(ids) - 3} more" if len(ids) > 3 else first


def _results(content: bytes) -> dict[str, tuple[list[str], array[float]]]:
    """Each query's codes, of which one string may hold many with spaces between, and their scores."""
    results: dict[str, tuple[list[str], array[float]]] = defaultdict(lambda: ([], array("f")))
    start, window, at_start = 0, _WINDOW[0], True
    while start < len(content):
        if block := _block(content, start, start + window):
            end, query, codes, scores = block
            results[query][0].append(codes)
            results[query][1].fromlist(scores)
        else:
            end = content.find(b"\n", start + window) + 1 or len(content)
            for _number, fields in lines.records(content[start:end], at_start):
                query, code, score = lines.result(fields)
                held = results[query]
                held[0].append(code)
                held[1].append(score)
        at_start = at_start and not any(lines.records(content[start:end], at_start=False))
        start, window = end, min(_WINDOW[0] + 2 * (end - start), _WINDOW[1])
    return results


def _block(content: bytes, start: int, limit: int) -> tuple[int, str, str, list[float]] | None:
    """The end, query, codes and scores of the lines from `start` on that differ only in their middle.

    Nearly every run is made of such blocks, and they can be split with no Python step for each line. None
    leaves the lines to the plain reading, which alone decides what is wrong with one.
    """
    if not (frame := _FRAME.match(content, start)):
        return None
    head, query, tail = frame.groups()
    last = content.rfind(b"\n" + head, start, limit) + 1
    end = content.find(b"\n", last) + 1
    if last <= start or not content.endswith(tail, start, end):
        return None
    middle = content[start + len(head) : end - len(tail)].replace(tail + head, b" \0 ")
    if b"\n" in middle or b"\r" in middle:
        return None
    fields = middle.decode().split()
    seams = middle.count(0)
    if len(fields) != 4 * seams + 3 or fields[3::4].count("\0") != seams:
        return None
    try:
        scores = list(map(float, fields[2::4]))
    except ValueError:
        return None
    return None if isnan(sum(scores)) else (end, query.decode(), " ".join(fields[::4]), scores)


def _run_problems(content: bytes) -> Iterator[tuple[int, object]]:
    seen: dict[str, dict[str, int]] = defaultdict(dict)
    for number, fields in lines.records(content):
        try:
            query, code, _score = lines.result(fields)
        except BadLine as problem:
            yield number, problem
            continue
        if (first := seen[query].setdefault(code, number)) != number:
            yield (
                number,
                f"Document {quoted(code)} is repeated in query {quoted(query)}: a duplicate of line {first}.",
            )
