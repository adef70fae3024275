"""Loading what a page of the lab is about, for someone who may see it."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.models import Release
from annotation.views.access import load_set
from core.accounts import require_engineer
from core.submissions import Request
from evaluation.models import Run


def load_release(request: Request, slug: str, number: int) -> Release:
    require_engineer(request.user)
    releases = load_set(request.user, slug).releases
    return get_object_or_404(
        releases.select_related("frozen_by", "version__system", "baseline_job"), number=number
    )


def load_run(release: Release, pk: int) -> Run:
    return get_object_or_404(release.runs.select_related("version__system", "actor"), pk=pk)


def chosen_runs(request: Request, release: Release) -> list[Run]:
    """Those that `?run=` names, in that order. They may be of any release of the set."""
    of_set = Run.objects.filter(release__set=release.set).select_related("version__system", "release__set")
    try:
        return [get_object_or_404(of_set, pk=int(pk)) for pk in request.GET.getlist("run")]
    except ValueError as error:
        raise Http404 from error


def context_of(release: Release) -> dict[str, Any]:
    return {"set": release.set, "release": release, "linked": True}
