from django.urls import path

from search.views import managing, reading

urlpatterns = [
    path("read/<int:pk>/", reading.fragment, name="fragment"),
    path("editions/<int:pk>/<slug:part>/", reading.edition_part, name="edition-part"),
    path("corpus/", managing.corpus, name="corpus"),
    path("corpus/upload/", managing.upload, name="upload-corpus"),
    path("corpus/rebuild/", managing.rebuild, name="rebuild-index"),
    path("systems/", managing.system_list, name="systems"),
    path("systems/<slug:name>/", managing.switch_system, name="switch-system"),
]
