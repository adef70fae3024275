"""A run or a comparison as one HTML file, which needs no server, script or other file."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from annotation.models import Release
from evaluation import overviews
from evaluation.models import Run
from evaluation.views import presenting

SHEETS = ("base", "pages", "lab")


def of_run(run: Run) -> str:
    context = presenting.run(run)
    pages = range(ceil(len(context["report"]["worst_first"]) / overviews.PAGE))
    return _render(
        run.release, {**context, "rows": [row for n in pages for row in presenting.queries(run, n)]}
    )


def of_comparison(runs: Sequence[Run]) -> str:
    return _render(runs[0].release, presenting.comparison(runs))


def _render(release: Release, context: dict[str, Any]) -> str:
    styles = "".join(Path(str(finders.find(f"taraza/{name}.css"))).read_text("utf-8") for name in SHEETS)
    return render_to_string(
        "evaluation/report.html", {**context, "release": release, "styles": mark_safe(styles)}
    )
