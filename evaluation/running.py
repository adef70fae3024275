"""Searching labelled queries on one system and one corpus."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from core.errors import Refused
from core.jobs import Progress
from evaluation.figures.diagnosis import Answer
from evaluation.figures.scoring import Labelled
from search import indexing, retrieval
from search.errors import SearchFailed
from search.models import SystemVersion
from search.ranking import Question

DEPTH = 100


class CorpusChanged(Refused):
    """The corpus or its index is not the one that the run was meant for."""


@contextmanager
def on_corpus(corpus_fingerprint: str, index_fingerprint: str) -> Iterator[None]:
    """Refuses unless exactly this corpus is indexed whole, both before the block and after it."""

    def require() -> None:
        state = indexing.state()
        if (state.corpus_fingerprint, state.index_fingerprint) != (corpus_fingerprint, index_fingerprint):
            raise CorpusChanged(_("The corpus or its index changed before the run could finish."))
        if not state.complete:
            raise SearchFailed(
                _("The search index does not hold the whole corpus. Run `taraza import_corpus` to its end.")
            )

    require()
    yield
    require()


def search(version: SystemVersion, queries: Sequence[Labelled], progress: Progress) -> dict[str, Answer]:
    """Every query's answer by its id, or none. Call it outside a transaction."""
    answers = {}
    for done, query in enumerate(queries, 1):
        try:
            answers[query.id] = _answer(version, Question(query.query, query.language, DEPTH, exact=True))
        except SearchFailed as failure:
            message = _("The search for %(slot)s failed: %(error)s")
            raise SearchFailed(message % {"slot": query.id, "error": failure}) from failure
        progress(done, len(queries))
    return answers


def _answer(version: SystemVersion, question: Question) -> Answer:
    start = time.perf_counter()
    ranking = retrieval.rank(version, question)
    milliseconds = round((time.perf_counter() - start) * 1000, 1)
    return Answer(
        [match.id for match in ranking.matches],
        milliseconds,
        {stage: [match.id for match in matches[:DEPTH]] for stage, matches in ranking.stages.items()},
        {
            match.id: match.fragment_id
            for matches in (*ranking.stages.values(), ranking.matches)
            for match in matches
            if match.fragment_id
        },
        ranking.language,
    )
