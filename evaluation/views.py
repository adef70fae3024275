from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation import bundle, history
from annotation.models import Release
from core.accounts import require_engineer
from core.submissions import Request
from evaluation import baselines

COLUMNS = ("R@10", "RR@10", "Judged@10")


def release(request: Request, slug: str, number: int) -> HttpResponse:
    require_engineer(request.user)
    found = Release.objects.select_related("set", "frozen_by", "version__system", "baseline_job")
    shown = get_object_or_404(found, set__slug=slug, number=number)
    manifest = shown.read_json(bundle.MANIFEST)
    context = {
        "set": shown.set,
        "release": shown,
        "manifest": manifest,
        "set_file": bundle.set_file(number),
        "changes": history.release_changes(manifest["changes"]),
    }
    if baseline := baselines.of(shown):
        report = baseline.report()
        groups = {"": report["overall"], **report["by_language"]}
        queries = [{**query, "values": _row(query["measures"])} for query in report["queries"]]
        context |= {
            "figures": [(language, _row(measures)) for language, measures in groups.items()],
            "queries": sorted(queries, key=lambda query: query["values"][:2]),
        }
    return render(request, "evaluation/release.html", context)


def _row(measures: dict[str, float]) -> list[float]:
    return [measures[name] for name in COLUMNS]
