"""Rankings as lines of a TREC run."""

from collections.abc import Iterator, Sequence


def run_lines(query_id: str, ids: Sequence[str], tag: str) -> Iterator[str]:
    """Lines that end in a newline. Scores fall strictly, because trec_eval sorts by them and not by rank."""
    tag = "-".join(tag.split())
    for rank, found in enumerate(ids, 1):
        yield f"{query_id} Q0 {found} {rank} {len(ids) - rank + 1} {tag}\n"
