"""Corpus files as a source of records."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from search import jsonl
from search.jsonl import Line


def read(paths: Sequence[Path], problems: list[str]) -> Iterator[Line]:
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    done, total = 0, sum(sizes) or 1  # A pipe has no size.
    for path, size in zip(paths, sizes, strict=True):
        for line in jsonl.read(path, problems):
            line.share = (done + line.share * size) / total
            yield line
        done += size
