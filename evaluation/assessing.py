"""A release's labels, a system's answers and what the corpus holds, made into a run's evaluation JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from annotation import bundle
from annotation.models import Release
from core import bulk
from evaluation.figures import diagnosis, measures, scoring
from evaluation.figures.diagnosis import Answer
from evaluation.figures.scoring import Labelled
from search import aliases
from search.models import Edition


def labels(release: Release) -> list[Labelled]:
    return scoring.of_evidence(release.read_json(bundle.EVIDENCE))


def assess(
    queries: Sequence[Labelled],
    answers: Mapping[str, Answer],
    names: Sequence[str] = measures.STANDARD,
    renamed: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """`renamed` gives each alias its document's code; by default, as the corpus has them now.

    A query with no answer is listed as unsearched, and then there is no mean of any kind.
    """
    searched = [query for query in queries if query.id in answers]
    unsearched = [query.id for query in queries if query.id not in answers]
    labelled = {code for query in searched for code in query.grades}
    if renamed is None:
        resolved = aliases.resolve(chain(labelled, *(answer.ranking for answer in answers.values())))
        renamed = {code: document for code, document in resolved.items() if code != document}
        renamed |= aliases.of({resolved[code] for code in labelled})  # for whoever scores by this JSON later
    documents = {renamed.get(code, code) for code in labelled}
    held = languages(documents)
    missing = documents - held.keys()
    rankings = {query.id: answers[query.id].ranking for query in searched}
    report: dict[str, Any] = {"missing_codes": [], "aliases": {}, "queries": []}
    if searched:
        report = scoring.report(searched, rankings, names, renamed, missing)

    for query, row in zip(searched, report["queries"], strict=True):
        answer = replace(answers[query.id], ranking=row["ranking"])
        untranslated = [code for code in row["relevant"] if code in held and query.language not in held[code]]
        judged = {renamed.get(code, code) for code in query.grades}
        row["misses"] = diagnosis.misses(row["relevant"], answer, missing, untranslated)
        row["unjudged"] = [code for code in row["ranking"][: diagnosis.CUT] if code not in judged]
    if unsearched:
        means: dict[str, Any] = {"overall": None, "by_language": {}, "by_kind": {}, "intervals": None}
        return {**report, **means, "unsearched": unsearched, "recall_curves": None}
    found = [
        (row["relevant"], replace(answers[row["id"]], ranking=row["ranking"])) for row in report["queries"]
    ]
    curves = {"k": list(diagnosis.CURVE), "stages": diagnosis.curves(found)}
    return {**report, "unsearched": [], "recall_curves": curves}


def languages(codes: Iterable[str]) -> dict[str, set[str]]:
    """The languages in which each document is searched. A code that the corpus lacks is left out."""
    held: dict[str, set[str]] = {}
    for batch in bulk.batches(codes):
        latest = Edition.objects.filter(is_latest=True, document__code__in=batch)
        for code, language in latest.values_list("document__code", "language"):
            held.setdefault(code, set()).add(language)
    return held
