"""Writing the job into a Taraza store through its services, and reading the verdicts back.

It runs in `taraza shell`, because a process has one store and a run has two. Each function prints JSON.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from django.db import transaction

from annotation import drafting, pooling, sets, shelf
from annotation.models import Candidate, Judgment, Query, RelevanceSet, Slot
from annotation.screening import Unanswered
from benchmarks.job import ADDED, FOUND, JUDGES, KEYS, SEED, TAX_CODE, Task
from core import accounts, jobs
from core.models import AuditEvent, Language, User
from search.models import Document

type Question = Mapping[str, str]
KEYED_QUERIES = 8


def load(questions_file: str, slugs: Sequence[str], password: str) -> dict[str, list[dict[str, Any]]]:
    questions = [json.loads(line) for line in Path(questions_file).read_text("utf-8").splitlines()]
    on_taxes = {
        question["language"]: question
        for question in questions
        if question["relevant_articles"][0].startswith(f"{TAX_CODE}#")
    }
    judges = []
    for username in JUDGES:
        judge = User(username=username, is_annotator=True)
        judge.set_password(password)
        judges.append(accounts.save_person(None, judge, Language.objects.all()))
    tasks = {}
    for slug in slugs:
        if slug in (FOUND, ADDED):
            made = _fill(slug, list(on_taxes.values()), judges[:1])
        elif slug == KEYS:
            made = _fill(slug, questions[:: len(questions) // KEYED_QUERIES], judges[:1])
        else:
            made = _fill(slug, questions, judges)
        pooled = Candidate.objects.filter(query__set=made).order_by("query", "shuffle")
        related = pooled.select_related("query__slot__owner", "fragment")
        tasks[slug] = [asdict(_task(candidate)) for candidate in related]
    return tasks


def verdicts(slug: str) -> list[tuple[int, str]]:
    """As the audit trail has them, which must be as the judgments stand."""
    held = Judgment.objects.filter(candidate__query__set__slug=slug).select_related("candidate__query")
    standing = {(judgment.candidate.query.subject, judgment.candidate.code): judgment for judgment in held}
    events = AuditEvent.objects.filter(chain=RelevanceSet(slug=slug).chain, action="verdict.given")
    given = []
    for event in events.order_by("position"):
        after = json.loads(event.after)
        given.append((standing[event.subject, after["code"]].candidate_id, after["verdict"]))
    assert dict(given) == {judgment.candidate_id: judgment.verdict for judgment in held}
    assert len(given) == sum(judgment.revision for judgment in held)
    return given


def _fill(slug: str, questions: Sequence[Question], judges: Sequence[User]) -> RelevanceSet:
    languages = {question["language"] for question in questions}
    asked = {code: [each for each in questions if each["language"] == code] for code in sorted(languages)}
    made = RelevanceSet(slug=slug, title=slug, seed=SEED, pool_depth=Document.objects.count())
    sets.save_set(None, made, {code: len(own) for code, own in asked.items()})
    for slot, judge in zip(made.slots.all(), cycle(judges)):
        # The search runs at the commit, so in ADDED it finds every act in the pool already.
        with jobs.inline(), transaction.atomic():
            query = _lock(judge, slot, asked[slot.language_id][slot.number - 1]["query"])
            if slug == ADDED:
                _add_every_act(judge, query)
        if slug == FOUND:
            _add_every_act(judge, query)
    return made


def _lock(judge: User, slot: Slot, wording: str) -> Query:
    need = drafting.Need(wording, Query.Origin.SAMPLE, Query.Kind.SITUATION, Query.Law.IN_FORCE)
    lock = partial(drafting.save_draft, judge, slot, wording, need, public_only=True, lock=True)
    try:
        return lock()
    except Unanswered as warned:
        return lock(answered=[doubt.key for doubt in warned.doubts])


def _add_every_act(judge: User, query: Query) -> None:
    for code in Document.objects.order_by("code").values_list("code", flat=True):
        pooling.add_document(judge, query, query.revision, code)


def _task(candidate: Candidate) -> Task:
    query = candidate.query
    edition = shelf.editions(query.language, [candidate.code])[candidate.code]
    article, act = shelf.opening(query, candidate, edition), edition.document
    return Task(
        id=candidate.pk,
        judge=str(query.slot.owner),
        query_id=query.pk,
        revision=query.revision,
        language=query.language,
        wording=query.wording,
        need=query.need,
        code=candidate.code,
        title=edition.title,
        requisites=f"{act.status} · {act.type} № {act.number} · {act.adopted} · {act.authority}",
        text=f"{article.heading}\n{article.text}",
    )
