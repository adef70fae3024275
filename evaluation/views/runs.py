"""A run's page, with what can be done from it: sending its holes, and tuning its fusion."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from core.submissions import Request, posted, submit
from evaluation import holes, overviews, tuning
from evaluation.forms import HolesForm, SaveTuningForm, TuneForm
from evaluation.models import Run, Tuning
from evaluation.views import presenting
from evaluation.views.access import context_of, load_release, load_run
from search import kinds
from search.models import SystemVersion


def run(request: Request, slug: str, number: int, pk: int) -> HttpResponse:
    release = load_release(request, slug, number)
    shown = load_run(release, pk)
    form = HolesForm(posted(request))

    def send() -> str:
        sent = holes.send(request.user, shown, form.cleaned_data["depth"])
        told = _("Documents sent for judging: %(documents)d, in queries: %(queries)d.") % vars(sent)
        messages.success(request, told if sent.documents else _("The pools hold all of these already."))
        return shown.get_absolute_url()

    if done := submit(request, form, send):
        return done
    context = {**context_of(release), **presenting.run(shown), "form": form}
    first = shown.origin_id or pk
    family = Run.objects.filter(origin=first) | Run.objects.filter(pk=first)
    page = Paginator(context["report"]["worst_first"], overviews.PAGE).get_page(request.GET.get("page"))
    context |= {
        "page": page,
        "rows": presenting.queries(shown, page.number - 1),
        "baseline": release.runs.filter(is_baseline=True).exclude(pk=pk).values_list("pk", flat=True).first(),
        "family": family.exclude(pk=pk).select_related("release__set"),
        "tunable": shown.version and shown.version.kind == SystemVersion.Kind.HYBRID,
    }
    return render(request, "evaluation/run.html", context, status=form.status)


def tune(request: Request, slug: str, number: int, pk: int) -> HttpResponse:
    release = load_release(request, slug, number)
    shown = load_run(release, pk)
    starting, saving = TuneForm(posted(request, "start")), SaveTuningForm(posted(request, "save"))

    def start() -> str:
        tuning.start(request.user, shown, starting.cleaned_data["measure"])
        return request.path

    def save() -> str:
        chosen = get_object_or_404(shown.tunings, pk=saving.cleaned_data["tuning"])
        tuning.save(request.user, chosen, saving.cleaned_data["name"])
        return request.path

    if done := submit(request, starting, start) or submit(request, saving, save):
        return done
    tunings = list(shown.tunings.select_related("job", "saved__system"))
    context = {
        **context_of(release),
        "run": shown,
        "obstacle": tuning.obstacle(shown),
        "starting": starting,
        "saving": saving,
        "tunings": [(each, presenting.label(each.measure), _changes(shown, each)) for each in tunings],
        "busy": any(each.job.pending for each in tunings),
    }
    return render(request, "evaluation/tuning.html", context, status=max(starting.status, saving.status))


def _changes(tuned: Run, found: Tuning) -> list[tuple[object, str, str]]:
    assert tuned.version
    config, fields = tuned.version.config, kinds.get(tuned.version.kind).Settings.base_fields
    settings = found.outcome["settings"] if found.outcome else {}
    return [
        (fields[name].label, f"{config[name]:g}", f"{value:g}")
        for name, value in sorted(settings.items())
        if value != config[name]
    ]
