from django.urls import path

from evaluation.views import comparisons, releases, runs

RELEASE = "sets/<slug:slug>/releases/<int:number>/"

urlpatterns = [
    path(RELEASE, releases.release, name="release"),
    path(f"{RELEASE}runs/<int:pk>/", runs.run, name="run"),
    path(f"{RELEASE}runs/<int:pk>/tuning/", runs.tune, name="tuning"),
    path(f"{RELEASE}compare/", comparisons.compare, name="compare"),
    path(f"{RELEASE}queries/<slug:slot>/", comparisons.query, name="released-query"),
]
