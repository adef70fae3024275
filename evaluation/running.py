"""Searching every labelled query on one system and one corpus, and scoring what comes back."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.utils.translation import gettext as _

from core.errors import Refused
from core.jobs import Progress
from evaluation import scoring
from evaluation.scoring import Labelled
from search import aliases, indexing, retrieval
from search.errors import SearchFailed
from search.indexing import IndexState
from search.models import Document, SystemVersion

DEPTH = 100


class CorpusChanged(Refused):
    """The corpus or its index is not the one that the run was meant for."""


def evaluate(
    version: SystemVersion,
    corpus_fingerprint: str,
    index_fingerprint: str,
    queries: Sequence[Labelled],
    names: Sequence[str],
    progress: Progress,
) -> dict[str, Any]:
    """The evaluation JSON of a whole run on exactly this corpus and index. Call it outside a transaction."""
    _require(indexing.state(), corpus_fingerprint, index_fingerprint)
    rankings = {}
    for done, query in enumerate(queries, 1):
        try:
            hits = retrieval.search(version, query.query, language=query.language, k=DEPTH, exact=True)
        except SearchFailed as failure:
            message = _("The search for %(slot)s failed: %(error)s")
            raise SearchFailed(message % {"slot": query.id, "error": failure}) from failure
        rankings[query.id] = [hit.code for hit in hits]
        progress(done, len(queries))

    labelled = {code for query in queries for code in query.grades}
    resolved = aliases.resolve(chain(labelled, *rankings.values()))
    renamed = {code: document for code, document in resolved.items() if code != document}
    report = scoring.report(queries, rankings, names, renamed, _lacking(labelled - renamed.keys()))
    _require(indexing.state(), corpus_fingerprint, index_fingerprint)
    return {
        "system": version.describe(),
        "corpus_fingerprint": corpus_fingerprint,
        "index_fingerprint": index_fingerprint,
        **report,
    }


def _require(state: IndexState, corpus_fingerprint: str, index_fingerprint: str) -> None:
    if (state.corpus_fingerprint, state.index_fingerprint) != (corpus_fingerprint, index_fingerprint):
        raise CorpusChanged(_("The corpus or its index changed before the run could finish."))
    if not state.complete:
        raise SearchFailed(
            _("The search index does not hold the whole corpus. Run `taraza import_corpus` to its end.")
        )


def _lacking(codes: set[str]) -> set[str]:
    listed = list(codes)
    for start in range(0, len(listed), aliases.CHUNK):
        held = Document.objects.filter(code__in=listed[start : start + aliases.CHUNK])
        codes = codes.difference(held.values_list("code", flat=True))
    return codes
