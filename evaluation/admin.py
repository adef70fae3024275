from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from evaluation.models import Run

COLUMNS = ("release", "version", "is_baseline", "created_at")


@admin.register(Run)
class RunAdmin(admin.ModelAdmin):
    list_display = COLUMNS
    list_filter = ["release__set"]
    fields = [*COLUMNS, "figures", "corpus_fingerprint", "index_fingerprint"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        runs = super().get_queryset(request).select_related("release__set", "version__system")
        return runs.defer("results", "content")

    @admin.display(description=_("figures"))
    def figures(self, run: Run) -> str:
        return ", ".join(f"{name} {value:.3f}" for name, value in run.report()["overall"].items())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return False
