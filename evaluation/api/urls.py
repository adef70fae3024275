"""Every URL of the API: these, those of `annotation`, and the description of both."""

from django.urls import include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

from annotation.api import RELEASE
from evaluation.api import comparisons, files, runs, schema

RUN = f"{RELEASE}runs/<int:pk>/"
DOCS = SpectacularSwaggerSplitView.as_view(url_name="api-schema", template_name="core/api_docs.html")

urlpatterns = [
    path("schema/", schema.SchemaView.as_view(), name="api-schema"),
    path("docs/", DOCS, name="api-docs"),
    path(f"{RELEASE}baseline.json", files.BaselineJsonView.as_view(), name="api-baseline-json"),
    path(f"{RELEASE}baseline.trec", files.BaselineTrecView.as_view(), name="api-baseline-trec"),
    path(f"{RELEASE}aliases.json", files.AliasesView.as_view(), name="api-aliases"),
    path(f"{RELEASE}runs/", runs.RunsView.as_view(), name="api-runs"),
    path(f"{RELEASE}runs/upload/", runs.UploadView.as_view(), name="api-upload"),
    path(RUN, runs.RunView.as_view(), name="api-run"),
    path(f"{RUN}run.json", files.RunJsonView.as_view(), name="api-run-json"),
    path(f"{RUN}run.trec", files.RunTrecView.as_view(), name="api-run-trec"),
    path(f"{RUN}report.html", files.RunReportView.as_view(), name="api-run-report"),
    path(f"{RUN}rescore/", runs.RescoreView.as_view(), name="api-rescore"),
    path(f"{RUN}holes/", runs.HolesView.as_view(), name="api-holes"),
    path(f"{RELEASE}jobs/", runs.JobsView.as_view(), name="api-jobs"),
    path(f"{RELEASE}jobs/<int:pk>/", runs.JobView.as_view(), name="api-job"),
    path(f"{RELEASE}comparison/", comparisons.ComparisonView.as_view(), name="api-comparison"),
    path(
        f"{RELEASE}comparison.html", comparisons.ComparisonReportView.as_view(), name="api-comparison-report"
    ),
    path("", include("annotation.api.urls")),  # Last, because its file URL takes any name.
]
