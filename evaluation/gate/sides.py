"""What the gate compares: a release's labels, and the rankings on either side."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from annotation import bundle, verification
from core.errors import Refused
from evaluation.figures import scoring
from evaluation.figures.measures import Ranking
from evaluation.files import trec_files, trec_lines


@dataclass(frozen=True)
class Labels:
    slug: str
    number: int
    queries: list[scoring.Labelled]


@dataclass(frozen=True)
class Side:
    name: str
    rankings: Mapping[str, Ranking]
    # A TREC file tells none of the rest.
    aliases: Mapping[str, str] = field(default_factory=dict)
    corpus_fingerprint: str = ""
    release: tuple[str, int] | None = None


def read_release(content: bytes) -> Labels:
    manifest = verification.verify(content)
    queries = scoring.of_evidence(json.loads(verification.unpack(content)[bundle.EVIDENCE]))
    return Labels(manifest["set"], manifest["release"], queries)


def read_run(content: bytes, name: str) -> Side:
    """A TREC run, or the evaluation JSON that the server gives for a baseline or a run."""
    content = trec_lines.plain(content, name)
    if not content.lstrip().startswith(b"{"):
        return Side(name, trec_files.read_run(content, name))
    try:
        return _from_report(json.loads(content), name)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise Refused(
            f"{name} is not an evaluation JSON with rankings: {type(error).__name__}: {error}."
        ) from error


def _from_report(report: dict[str, Any], name: str) -> Side:
    if report.get("unsearched"):
        raise Refused(f"{name} has unsearched queries, which must not count as zeros.")
    rankings = {query["id"]: query["ranking"] for query in report["queries"]}
    if not all(isinstance(codes, list) and set(map(type, codes)) <= {str} for codes in rankings.values()):
        raise TypeError("a ranking is not a list of strings")
    release = (report["set"], report["release"]) if "set" in report else None
    return Side(
        name, rankings, dict(report.get("aliases", {})), report.get("corpus_fingerprint", ""), release
    )
