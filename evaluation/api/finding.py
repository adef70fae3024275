"""From a URL to the run that it names."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse
from rest_framework.exceptions import APIException, NotFound

from annotation.models import Release
from core.api.errors import ErrorSerializer
from evaluation import baselines
from evaluation.models import Run

NO_BASELINE = {409: OpenApiResponse(ErrorSerializer, "`baseline_pending` or `baseline_failed`")}


class NoBaseline(APIException):
    status_code = 409


def find_baseline(release: Release) -> Run:
    if run := baselines.of(release):
        return run
    if release.baseline_job.failed:
        message = _("The baseline failed: %(error)s") % {"error": release.baseline_job.error}
        raise NoBaseline(message, "baseline_failed")
    raise NoBaseline(_("The baseline is not ready yet. Ask again in a moment."), "baseline_pending")


def find_run(release: Release, pk: int) -> Run:
    if run := release.runs.select_related("version__system").filter(pk=pk).first():
        return run
    raise NotFound(_("This release has no run %(id)d.") % {"id": pk})
