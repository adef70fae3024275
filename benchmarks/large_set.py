"""A set of any size, with its team, a release and runs. It runs in `taraza shell`.

Judging 200,000 candidates one by one would take ten minutes, so the rows are written in bulk, under the
database's own guards and with a whole audit chain. All that follows goes through the services.
"""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from annotation import dossier, pooling, releases, sets
from annotation.guide_format import wording_key
from annotation.models import Candidate, Judgment, Ownership, Query, RelevanceSet, Search, SignOff, Slot
from benchmarks import acts
from core import accounts, audit, jobs
from core.canonical import canonical_json, digest
from core.models import Language, User
from evaluation import baselines, runs
from search.models import Corpus, Fragment

PEOPLE = [f"judge{number}" for number in range(50)]
CHIEF = "chief"  # has every role
POOL, RELEVANT = 38, 2  # With the reviewer's verdicts on the relevant ones, that is 40 judgments a query.
REOPENED = 0.1  # of the queries, each with as many new candidates again


def hire(password: str) -> None:
    hashed = make_password(password)
    for name in (*PEOPLE, CHIEF):
        person = User(username=name, password=hashed, is_annotator=True)
        person.is_admin = person.is_engineer = name == CHIEF
        accounts.save_person(None, person, Language.objects.all())


@transaction.atomic
def fill(slug: str, size: int, data: str) -> None:
    """Every slot gets an approved query."""
    draw, people = random.Random(slug), list(User.objects.filter(username__in=PEOPLE))
    made = sets.save_set(None, RelevanceSet(slug=slug, title=slug), {"ru": size // 2, "ky": size // 2})
    slots, phrases = list(made.slots.all()), acts.material(Path(data))
    for number, slot in enumerate(slots):
        slot.owner, slot.reviewer = people[number % len(people)], people[(number + 1) % len(people)]
    Slot.objects.bulk_update(slots, ["owner", "reviewer"], batch_size=500)
    fragments = _fragments(draw, 20 * POOL * 10)
    wordings = {code: iter(draw.sample(sorted(set(its.phrases)), 2 * size)) for code, its in phrases.items()}
    queries = Query.objects.bulk_create(
        [_query(slot, wordings[slot.language_id], draw, list(fragments)) for slot in slots], batch_size=500
    )
    made.queries.update(state=Query.State.IN_REVIEW, locked_at=timezone.now(), submitted=True)
    for start in range(0, len(queries), 200):
        _judge(queries[start : start + 200], draw, fragments)
    made.queries.update(state=Query.State.APPROVED)


def release(slug: str) -> dict[str, float]:
    """Freeze, and upload the baseline with each query's top shuffled. Returns the seconds that each took."""
    chief, made = User.objects.get(username=CHIEF), RelevanceSet.objects.get(slug=slug)
    marks = [time.perf_counter()]
    with jobs.inline(), transaction.atomic():
        transaction.on_commit(lambda: marks.append(time.perf_counter()))  # before the baseline's job
        frozen = releases.freeze(chief, made, 1)
    marks.append(time.perf_counter())
    baseline = baselines.of(frozen)
    assert baseline, frozen.baseline_job.error
    draw, labels = random.Random(slug), {q["id"]: q["relevant"] for q in baseline.report()["queries"]}
    better = {
        query["id"]: draw.sample(top := sorted({*query["ranking"][:20], *labels[query["id"]]}), len(top))
        for query in baseline.results
    }
    runs.upload(chief, frozen, "shuffled", better)
    return {"freeze": marks[1] - marks[0], "baseline": marks[2] - marks[1]}


def reopen(slug: str) -> None:
    """Give some queries unjudged candidates, as a run's holes would, and open a few slots."""
    made, draw = RelevanceSet.objects.get(slug=slug), random.Random(f"{slug} again")
    queries, fragments = (
        list(made.queries.select_related("set", "slot").order_by("pk")),
        _fragments(draw, 5000),
    )
    chosen = queries[: max(len(PEOPLE), int(len(queries) * REOPENED))]
    codes = sorted(fragments)
    pooling.add_unjudged(
        None, {q: {c: fragments[c] for c in draw.sample(codes, min(POOL, len(codes)))} for q in chosen}
    )
    sets.save_set(None, made, {code: size + 10 for code, size in sets.quotas_of(made).items()})


def places(slug: str) -> dict[str, Any]:
    """The ids that the URLs of this set take."""
    made = RelevanceSet.objects.get(slug=slug)
    waiting = Candidate.objects.filter(query__set=made, judgments=None).order_by("pk")
    unjudged: dict[str, list[tuple[int, int]]] = {}
    for owner, pk, revision in waiting.values_list("query__slot__owner__username", "pk", "query__revision"):
        unjudged.setdefault(owner, []).append((pk, revision))
    own = made.queries.filter(slot__owner__username=PEOPLE[0])
    pooled = Candidate.objects.filter(query__in=own).order_by("pk")[:200]
    return {
        "queries": list(own.values_list("pk", flat=True)),
        "candidates": [candidate.pk for candidate in pooled],
        "fragments": [candidate.fragment_id for candidate in pooled],
        "open_slots": list(made.slots.filter(queries=None, language="ru").values_list("pk", flat=True)),
        "runs": list(made.releases.get().runs.values_list("pk", flat=True)),
        "unjudged": unjudged,
    }


def documents() -> int:
    return Corpus.read().documents


def analyse() -> None:
    """What PostgreSQL's autovacuum would have done by the time that a team had come this far."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def _fragments(draw: random.Random, count: int) -> dict[str, int]:
    last = Fragment.objects.aggregate(last=Max("pk"))["last"]
    some = Fragment.objects.filter(pk__in=draw.sample(range(1, last + 1), min(count, last))).order_by("pk")
    return dict(some.values_list("edition__document__code", "pk"))


def _query(slot: Slot, phrases: Iterator[str], draw: random.Random, codes: list[str]) -> Query:
    wording = f"{next(phrases)} {slot.number}"
    return Query(
        set=slot.set,
        slot=slot,
        wording=wording,
        wording_key=wording_key(f"{wording} {slot.language_id}"),
        need=f"{wording} {next(phrases)}",
        origin=Query.Origin.SAMPLE,
        kind=draw.choice(Query.Kind.values),
        law=Query.Law.EITHER,
        public_only=True,
        official_checked=True,
        closest_articles=[(f"{code}#1", 0.316) for code in draw.sample(codes, 10)],
    )


def _judge(queries: list[Query], draw: random.Random, fragments: dict[str, int]) -> None:
    Ownership.objects.bulk_create(Ownership(query=query, user=query.slot.owner) for query in queries)
    Search.objects.bulk_create(
        Search(query=query, purpose=purpose, text=query.wording, actor=query.slot.owner)
        for query in queries
        for purpose in Search.Purpose
    )
    codes = sorted(fragments)
    pools = [
        [Candidate(query=query, code=c, shuffle=digest(c)[:16], fragment_id=fragments[c]) for c in chosen]
        for query in queries
        for chosen in [draw.sample(codes, min(POOL, len(codes) // 2))]
    ]
    Candidate.objects.bulk_create([candidate for pool in pools for candidate in pool])
    judgments = [
        Judgment(
            candidate=candidate,
            role=role,
            author=getattr(candidate.query.slot, role),
            revision=1,
            verdict=verdict,
        )
        for pool in pools
        for place, candidate in enumerate(pool)
        for verdict in ["relevant" if place < RELEVANT else "not_relevant"]
        for role in Judgment.Role.values[: 1 + (place < RELEVANT)]
    ]
    Judgment.objects.bulk_create(judgments)
    audit.record_many(
        queries[0].set.chain,
        (
            audit.Change(j.author, "verdict.given", j.candidate.query.subject, None, after)
            for j in judgments
            for after in [{"code": j.candidate.code, "role": j.role, "verdict": j.verdict}]
        ),
    )
    SignOff.objects.bulk_create(
        SignOff(
            query=file.query,
            owner=file.query.slot.owner,
            reviewer=file.query.slot.reviewer,
            content=canonical_json(file.content()),
            digest=file.digest(),
        )
        for file in dossier.read_many(queries)
    )
