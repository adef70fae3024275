from django.urls import path

from annotation.api import exports, members, queries, releases, sets, slots
from annotation.api.finding import RELEASE, SET

urlpatterns = [
    path("sets/", sets.SetsView.as_view(), name="api-sets"),
    path(SET, sets.SetView.as_view(), name="api-set"),
    path(f"{SET}progress/", sets.ProgressView.as_view(), name="api-progress"),
    path(f"{SET}workloads/", sets.WorkloadsView.as_view(), name="api-workloads"),
    path(f"{SET}members/", members.MembersView.as_view(), name="api-members"),
    path(f"{SET}members/<str:username>/", members.MemberView.as_view(), name="api-member"),
    path(f"{SET}slots/", slots.SlotsView.as_view(), name="api-slots"),
    path(f"{SET}slots/assign/", slots.AssignView.as_view(), name="api-assign"),
    path(f"{SET}slots/balance/", slots.BalanceView.as_view(), name="api-balance"),
    path(f"{SET}queries/", queries.QueriesView.as_view(), name="api-queries"),
    path(f"{SET}queries/<int:pk>/", queries.QueryView.as_view(), name="api-query"),
    path(f"{SET}queries/<int:pk>/withdraw/", queries.WithdrawView.as_view(), name="api-withdraw"),
    path(RELEASE, releases.ManifestView.as_view(), name="api-release"),
    path(f"{RELEASE}export/<str:name>", exports.ExportView.as_view(), name="api-release-export"),
    path(f"{RELEASE}<str:name>", releases.FileView.as_view(), name="api-release-file"),
]
