"""Saving a run, and reading one back."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from core import audit
from core.canonical import readable_json, sha256
from evaluation import assessing
from evaluation.figures import diagnosis
from evaluation.figures.diagnosis import Answer
from evaluation.figures.scoring import Labelled
from evaluation.models import Run, Trace


def fill(run: Run, queries: Sequence[Labelled], answers: Mapping[str, Answer]) -> None:
    """Score a run that is not saved yet."""
    report = assessing.assess(queries, answers)
    heading = {
        "set": run.release.set.slug,
        "release": run.release.number,
        "system": run.system,
        "corpus_fingerprint": run.corpus_fingerprint,
        "index_fingerprint": run.index_fingerprint,
        "latency_ms": diagnosis.latency(answers.values()),
    }
    run.content = readable_json({**heading, **report}).encode()
    run.means = {key: report[key] for key in ("overall", "by_language")}
    run.complete = not report["unsearched"]
    run.results = [
        {key: query[key] for key in ("id", "language", "query", "ranking")} for query in report["queries"]
    ]


@transaction.atomic
def save(run: Run, answers: Mapping[str, Answer]) -> Run:
    """Returns the stored run: an earlier one, if a worker given up for lost got there first."""
    release = run.release
    chain = release.set.chain if run.is_baseline else audit.SITE
    audit.lock(chain)
    same = {"is_baseline": True} if run.is_baseline else {"ticket": run.ticket}
    if stored := release.runs.filter(**same).first():
        return stored
    run.save()
    Trace.objects.bulk_create(
        Trace(
            run=run, slot=slot, content=json.dumps({k: v for k, v in vars(answer).items() if k != "ranking"})
        )
        for slot, answer in answers.items()
        if run.version
    )
    after = {"release": release.number, "sha256": sha256(bytes(run.content))}
    if run.is_baseline:
        audit.record(chain, None, "baseline.saved", release.subject, after=after)
    else:
        _record(run, after)
    return run


def _record(run: Run, after: dict[str, Any]) -> None:
    """Not in the set's history: judges read that, and must not learn whose holes they fill."""
    about = {"set": run.release.set.slug, "system": run.title, "origin": run.origin_id}
    audit.record(audit.SITE, run.actor, "run.saved", f"run:{run.pk}", after=after | about)


def answers(run: Run) -> dict[str, Answer]:
    details = dict(run.traces.values_list("slot", "content"))
    return {query["id"]: _answer(query, details) for query in run.results}


def answer(run: Run, query: Mapping[str, Any]) -> Answer:
    """For one of the evaluation JSON's queries."""
    return _answer(query, dict(run.traces.filter(slot=query["id"]).values_list("slot", "content")))


def _answer(query: Mapping[str, Any], details: Mapping[str, str]) -> Answer:
    return Answer(query["ranking"], **json.loads(details.get(query["id"], "{}")))


def report(run: Run) -> dict[str, Any]:
    """The evaluation JSON. A baseline that was stored with three measures gets the rest from its rankings."""
    stored = run.report()
    if "unsearched" in stored:
        return stored
    fuller = assessing.assess(assessing.labels(run.release), answers(run), renamed=stored["aliases"])
    return {**stored, **fuller, "latency_ms": None}
