"""A release's page: its baseline, its runs and its files."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import bundle, history
from annotation.models import Release
from core import limits
from core.admission import takes_files
from core.errors import Refused
from core.submissions import Request, posted, submit
from evaluation import baselines, overviews, runs
from evaluation.files import trec_files
from evaluation.forms import StartForm, UploadForm
from evaluation.views import presenting
from evaluation.views.access import context_of, load_release


@takes_files(limits.UPLOAD)
def release(request: Request, slug: str, number: int) -> HttpResponse:
    shown = load_release(request, slug, number)
    starting = StartForm(posted(request, "start"))
    uploading = UploadForm(posted(request, "upload"), request.FILES or None)

    def start() -> str:
        runs.start(request.user, shown, starting.versions[starting.cleaned_data["system"]])
        return shown.get_absolute_url()

    if done := submit(request, starting, start) or _upload(request, shown, uploading):
        return done
    manifest, jobs = shown.read_json(bundle.MANIFEST), list(runs.pending(shown))
    context = {
        **context_of(shown),
        "manifest": manifest,
        "set_file": bundle.set_file(number),
        "changes": history.release_changes(manifest["changes"]),
        "starting": starting,
        "uploading": uploading,
        "jobs": jobs,
        "busy": any(job.pending for job in (shown.baseline_job, *jobs)),
    }
    if baseline := baselines.of(shown):
        listed = shown.runs.select_related("version__system")
        context |= {
            "baseline": baseline,
            "main": presenting.figures(overviews.of(baseline), presenting.MAIN),
            "runs": [
                (run, [run.means["overall"][name] for name in presenting.MAIN] if run.complete else [])
                for run in listed
            ],
            "tried": runs.tried(shown),
        }
    return render(request, "evaluation/release.html", context, status=max(starting.status, uploading.status))


def _upload(request: Request, shown: Release, form: UploadForm) -> HttpResponse | None:
    """Not through `submit`, whose receipt knows the fields of a form but not its file."""
    if not form.is_bound:
        return None
    form.status = 400
    try:
        if form.is_valid():
            file = form.cleaned_data["file"]
            rankings = trec_files.read_sent_run(file.read(), file.name)
            return redirect(runs.upload(request.user, shown, form.cleaned_data["name"], rankings))
    except Refused as refusal:
        form.refuse(refusal)
    return None
