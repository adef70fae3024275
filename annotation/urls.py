from django.urls import path
from django.views.generic import TemplateView

from annotation.views import drafts, history, home, importing, queries, searching, sets, team, workbench

urlpatterns = [
    path("", home.home, name="home"),
    path("next/", home.next_task, name="next"),
    path("guide/", TemplateView.as_view(template_name="annotation/guide.html"), name="guide"),
    path("search/", searching.search, name="search"),
    path("sets/", sets.set_list, name="sets"),
    path("new-set/", sets.edit_set, name="new-set"),
    path("import-set/", importing.upload, name="import-set"),
    path("sets/<slug:slug>/import/", importing.upload, name="import"),
    path("sets/<slug:slug>/", sets.board, name="set"),
    path("sets/<slug:slug>/team/", team.team, name="team"),
    path("sets/<slug:slug>/members/", team.members, name="members"),
    path("sets/<slug:slug>/settings/", sets.edit_set, name="set-settings"),
    path("sets/<slug:slug>/relevance-set-v1.template.json", sets.template, name="set-template"),
    path("sets/<slug:slug>/releases/", sets.release_list, name="releases"),
    path("sets/<slug:slug>/history/", history.set_history, name="history"),
    path("slots/<int:pk>/", drafts.slot, name="slot"),
    path("slots/<int:pk>/check/", drafts.check, name="check-draft"),
    path("queries/<int:pk>/", queries.query_page, name="query"),
    path("queries/<int:pk>/draft/", drafts.draft, name="draft"),
    path("queries/<int:pk>/judge/", workbench.workbench, name="workbench"),
    path("queries/<int:pk>/pool/", workbench.pool, name="pool"),
    path("queries/<int:pk>/<slug:name>/", queries.step, name="step"),
    path("candidates/<int:pk>/", workbench.card, name="card"),
    path("candidates/<int:pk>/verdict/", workbench.verdict, name="verdict"),
]
