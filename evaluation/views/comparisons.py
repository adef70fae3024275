"""Runs beside each other: over all queries, and on one."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from annotation import releases
from core.submissions import Request
from evaluation.figures import measures
from evaluation.views import explaining, presenting
from evaluation.views.access import chosen_runs, context_of, load_release


def compare(request: Request, slug: str, number: int) -> HttpResponse:
    release = load_release(request, slug, number)
    runs = chosen_runs(request, release)
    charted = request.GET.get("measure", "")
    context = presenting.comparison(runs, charted if charted in measures.LEADING else "RR@10")
    if runs[0].release != release:
        raise Http404
    context |= {
        "ids": ",".join(str(run.pk) for run in runs),
        "measures": [(name, presenting.label(name)) for name in measures.LEADING],
    }
    return render(request, "evaluation/compare.html", {**context_of(release), **context})


def query(request: Request, slug: str, number: int, slot: str) -> HttpResponse:
    release = load_release(request, slug, number)
    runs = chosen_runs(request, release) or list(release.runs.filter(is_baseline=True))
    signed = releases.signed(release, slot)
    if not signed or any(run.release != release for run in runs):
        raise Http404
    context = {**context_of(release), "query": signed, "sides": explaining.explain(runs, signed)}
    return render(request, "evaluation/query.html", context)
