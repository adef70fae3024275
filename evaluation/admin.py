from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.admin_site import ReadOnlyAdmin
from evaluation.models import Run

COLUMNS = ("release", "version", "name", "is_baseline", "created_at")


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = COLUMNS
    list_filter = ["release__set"]
    fields = [*COLUMNS, "figures", "corpus_fingerprint", "index_fingerprint"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return super().get_queryset(request).select_related("release__set", "version__system")

    @admin.display(description=_("figures"))
    def figures(self, run: Run) -> str:
        return ", ".join(f"{name} {value:.3f}" for name, value in (run.means["overall"] or {}).items())

    def trail(self, run: Run) -> dict[str, str]:
        if not run.is_baseline:
            return {"subject": f"run:{run.pk}"}
        return {"chain__name__exact": run.release.set.chain, "subject": run.release.subject}
