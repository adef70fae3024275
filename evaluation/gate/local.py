"""Searching the store in TARAZA_HOME. No run is saved."""

import os
from itertools import chain

import django

from evaluation.gate.sides import Labels, Side


def search(system: str, release: Labels, baseline: Side) -> Side:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from core.commands import require_migrated
    from evaluation import running
    from search import aliases, indexing, systems

    require_migrated()
    version, index = systems.named(system), indexing.state()
    with running.on_corpus(index.corpus_fingerprint, index.index_fingerprint):
        answers = running.search(version, release.queries, lambda done, total: None)
    rankings = {query: answer.ranking for query, answer in answers.items()}
    codes = chain(
        *(query.grades for query in release.queries), *rankings.values(), *baseline.rankings.values()
    )
    renamed = {code: document for code, document in aliases.resolve(codes).items() if code != document}
    return Side(str(version), rankings, renamed, index.corpus_fingerprint)
