"""Tuning a hybrid system's fusion on a run, and saving the result as a new version."""

from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, jobs
from core.accounts import require_engineer
from core.errors import Conflict, Refused
from core.models import Job, User
from evaluation import overviews, storing
from evaluation.figures import fitting
from evaluation.models import Run, Tuning
from search import systems
from search.kinds import hybrid
from search.models import SystemVersion

MEASURES = ("RR@10", "R@10", "nDCG@10")


def obstacle(run: Run) -> str:
    if not (run.version and run.version.kind == SystemVersion.Kind.HYBRID):
        return _("Only a run of a hybrid system has a fusion to tune.")
    if len(overviews.of(run)["worst_first"]) < fitting.FEWEST:
        return _("Cross-validation needs at least %(count)d queries.") % {"count": fitting.FEWEST}
    return ""


@transaction.atomic
def start(actor: User | None, run: Run, measure: str) -> Tuning:
    """Tuning is seeded, so asking again gives the one that there is."""
    require_engineer(actor)
    if measure not in MEASURES:
        raise Refused(_("Tune for one of these: %(names)s.") % {"names": ", ".join(MEASURES)})
    if problem := obstacle(run):
        raise Refused(problem)
    audit.lock(audit.SITE)
    if earlier := run.tunings.filter(measure=measure).first():
        return earlier
    job = jobs.enqueue(Job.Kind.TUNE, actor, run_id=run.pk, measure=measure)
    audit.record(audit.SITE, actor, "tuning.started", f"run:{run.pk}", after={"measure": measure})
    return run.tunings.create(measure=measure, job=job)


def compute(tuning: Tuning, progress: jobs.Progress) -> None:
    """The job. It searches nothing."""
    run = tuning.run
    assert run.version
    answers = storing.answers(run)
    if not (run.complete and all(answer.stages for answer in answers.values())):
        raise Refused(_("This run lacks stage rankings. Run its system again."))
    cases = [
        fitting.Case(row["language"], hybrid.weight_name(answer.language), answer.stages, row["relevant"])
        for row in storing.report(run)["queries"]
        for answer in [answers[row["id"]]]
    ]
    tuning.outcome = fitting.fit(cases, run.version.config, tuning.measure, progress)
    tuning.save(update_fields=["outcome"])


@transaction.atomic
def save(actor: User | None, tuning: Tuning, name: str) -> SystemVersion:
    """Under the system's own name this is its next version, and under a new name a copy."""
    require_engineer(actor)
    audit.lock(audit.SITE)
    tuning = Tuning.objects.select_related("run__version__system", "saved__system").get(pk=tuning.pk)
    base = tuning.run.version
    assert base
    if tuning.saved or not tuning.outcome:
        raise Conflict(_("This tuning is unfinished or already saved."))
    if (config := base.config | tuning.outcome["settings"]) == base.config:
        raise Refused(_("The tuning found nothing better than the present settings."))
    if any(version.system.name == name and version != base for version in systems.latest()):
        raise Conflict(_("This would replace settings that the run did not use. Choose a new name."))
    tuning.saved = systems.save(actor, name, base.kind, config)
    tuning.save(update_fields=["saved"])
    audit.record(
        audit.SITE, actor, "tuning.saved", f"run:{tuning.run_id}", after={"system": str(tuning.saved)}
    )
    return tuning.saved
