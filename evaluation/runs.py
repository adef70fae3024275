"""The runs that follow a baseline: started on a system, uploaded, or rescored from an earlier release."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import screening
from annotation.models import Release
from core import audit, jobs
from core.accounts import require_engineer
from core.canonical import digest
from core.errors import Conflict, Refused
from core.models import Job, User
from evaluation import assessing, running, storing
from evaluation.figures.diagnosis import Answer
from evaluation.figures.scoring import Labelled
from evaluation.models import Run
from search import aliases, codes, indexing, systems
from search import trec as trec_lines
from search.models import SystemVersion

LISTED = 10  # ids or codes that a refusal names


@transaction.atomic
def start(actor: User | None, release: Release, version: SystemVersion) -> Job:
    """Asking again while the same run is under way gives the same job."""
    require_engineer(actor)
    audit.lock(audit.SITE)
    _require_baseline(release)
    under_way = pending(release).exclude(state=Job.State.FAILED).filter(arguments__version_id=version.pk)
    return under_way.first() or _queue(
        actor, release, str(version), secrets.token_hex(16), version_id=version.pk
    )


def upload(actor: User | None, release: Release, name: str, rankings: Mapping[str, Sequence[str]]) -> Run:
    """A query that the file leaves out had no results. The same file under the same name is stored once."""
    require_engineer(actor)
    _require_baseline(release)
    queries = assessing.labels(release)
    kept = {slot: list(ranking[: running.DEPTH]) for slot, ranking in rankings.items()}
    if problems := [*systems.name_problems(name), *screening.problems(name), *_strange(queries, kept)]:
        raise Refused(*problems)
    run = Run(release=release, name=name, actor=actor, ticket=digest([release.pk, name, kept]))
    answers = {query.id: Answer(kept.get(query.id, [])) for query in queries}
    storing.fill(run, queries, answers)
    return storing.save(run, answers)


@transaction.atomic
def rescore(actor: User | None, run: Run, release: Release) -> Job:
    """Score a run's rankings on a later release. The run itself stays as it is."""
    require_engineer(actor)
    if release.set_id != run.release.set_id or release.number <= run.release.number:
        raise Refused(_("A run can be rescored only on a later release of its own set."))
    audit.lock(audit.SITE)
    _require_baseline(release)
    ticket = digest([release.pk, run.origin_id or run.pk])
    asked = _jobs(release).filter(arguments__ticket=ticket)
    return asked.first() or _queue(actor, release, run.title, ticket, source_id=run.pk)


def carry_over(release: Release) -> None:
    """Rescore each earlier run of the set, from its latest rescoring, which has answered the most queries."""
    earlier = Run.objects.filter(release__set=release.set_id, release__number__lt=release.number)
    listed = earlier.select_related("release", "version__system")
    for run in {run.origin_id or run.pk: run for run in listed.order_by("release__number", "pk")}.values():
        rescore(None, run, release)


def search(release: Release, ticket: str, version: SystemVersion, progress: jobs.Progress) -> None:
    """The job of `start`."""
    index, queries = indexing.state(), assessing.labels(release)
    run = _new(release, ticket, version, index.corpus_fingerprint, index.index_fingerprint)
    with running.on_corpus(run.corpus_fingerprint, run.index_fingerprint):
        answers = running.search(version, queries, progress)
        storing.fill(run, queries, answers)
    storing.save(run, answers)


def score_again(release: Release, ticket: str, source: Run, progress: jobs.Progress) -> None:
    """The job of `rescore`. New queries are searched only on the system and corpus of the old ones."""
    stored, queries = storing.answers(source), assessing.labels(release)
    known = {(query["language"], query["query"]): stored[query["id"]] for query in source.results}
    answers = {q.id: known[q.language, q.query] for q in queries if (q.language, q.query) in known}
    run = _new(release, ticket, source.version, source.corpus_fingerprint, source.index_fingerprint)
    run.name, run.origin_id = source.name, source.origin_id or source.pk
    if source.version and (new := [query for query in queries if query.id not in answers]):
        with suppress(running.CorpusChanged):
            with running.on_corpus(run.corpus_fingerprint, run.index_fingerprint):
                found = running.search(source.version, new, progress)
            answers |= found
    storing.fill(run, queries, answers)
    storing.save(run, answers)


def of_job(job: Job) -> Run | None:
    return Run.objects.filter(ticket=job.arguments["ticket"]).first()


def pending(release: Release) -> QuerySet[Job]:
    """The jobs of runs that are under way or have failed."""
    return _jobs(release).exclude(state=Job.State.DONE)


def tried(release: Release) -> int:
    """How many system versions and uploaded files have been scored on a release."""
    rows = release.runs.values_list("version", "origin", "pk")
    return len({(version, None if version else origin or pk) for version, origin, pk in rows})


def trec(run: Run) -> bytes:
    if not run.complete:
        raise Conflict(_("This run has unsearched queries, which a TREC file would count as zeros."))
    lines = (trec_lines.run_lines(query["id"], query["ranking"], run.title) for query in run.results)
    return "".join(line for of_query in lines for line in of_query).encode()


def _require_baseline(release: Release) -> None:
    if not release.runs.filter(is_baseline=True).exists():
        raise Conflict(_("No run starts on a release before its baseline is saved."))


def _jobs(release: Release) -> QuerySet[Job]:
    of_release = {"arguments__slug": release.set.slug, "arguments__number": release.number}
    return Job.objects.filter(kind=Job.Kind.RUN, **of_release).order_by("pk")


def _queue(actor: User | None, release: Release, title: str, ticket: str, **what: int) -> Job:
    about = {"slug": release.set.slug, "number": release.number, "title": title, **what}
    job = jobs.enqueue(Job.Kind.RUN, actor, ticket=ticket, **about)
    audit.record(audit.SITE, actor, "run.started", f"job:{job.pk}", after=about)
    return job


def _new(release: Release, ticket: str, version: SystemVersion | None, corpus: str, index: str) -> Run:
    return Run(
        release=release,
        ticket=ticket,
        version=version,
        corpus_fingerprint=corpus,
        index_fingerprint=index,
        actor=_jobs(release).get(arguments__ticket=ticket).actor,
    )


def _strange(queries: Sequence[Labelled], rankings: Mapping[str, Sequence[str]]) -> list[str]:
    """What would make an uploaded run score zeros for the wrong reason."""
    if unknown := sorted(rankings.keys() - {query.id for query in queries}):
        message = _("The release has no queries with these ids: %(ids)s. Its own look like %(example)s.")
        return [message % {"ids": ", ".join(map(repr, unknown[:LISTED])), "example": queries[0].id}]
    found = {code for ranking in rankings.values() for code in ranking}
    if faults := [f"{code[:40]!r}: {fault}" for code in sorted(found) if (fault := codes.problem(code))]:
        return faults[:LISTED]
    judged = any(found.intersection(query.grades) for query in queries)
    if not (judged or assessing.languages(aliases.resolve(found).values())):
        return [_("No document of this run is in the release or the corpus. A run lists document codes.")]
    return []
