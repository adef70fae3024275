"""Corpus files as a source of records: JSON Lines, or ЦБД's Word files."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from core.errors import Refused
from search import jsonl
from search.jsonl import Line
from search.sources import word


def read(paths: Sequence[Path], given: Mapping[str, str], problems: list[str]) -> Iterator[Line]:
    """`given` holds the fields that a person states for the Word files."""
    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    done, total = 0, sum(sizes) or 1  # A pipe has no size.
    editions: dict[tuple[str, ...], Line] = {}
    for path, size in zip(paths, sizes, strict=True):
        for line in read_one(path, path.name, given, problems):
            line.share = (done + line.share * size) / total
            if "document_code" in given:
                first = editions.setdefault((line.fields["language"], line.fields.get("edition", "")), line)
                if first.fields["text"] != line.fields["text"]:
                    line.fault(
                        f"--code makes this the same edition as {first.place}. Import them one by one."
                    )
            yield line
        done += size


def read_one(path: Path, name: str, given: Mapping[str, str], problems: list[str]) -> Iterator[Line]:
    """`name` is the file's name as its owner knows it, whose ending says what it holds."""
    try:
        if word.recognises(path, name):
            yield Line(str(path), word.record(path, name, given), problems, share=1)
        elif given:
            raise Refused(
                "--code and its like describe an HTML or DOCX file. JSON Lines have their own fields."
            )
        else:
            yield from jsonl.read(path, problems)
    except Refused as refusal:
        problems += [f"{path}: {problem}" for problem in refusal.problems]
    except OSError as error:
        problems.append(f"{path}: {error.strerror}.")
