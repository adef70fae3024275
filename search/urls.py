from django.urls import path

from search.views import corpus, reading, systems

urlpatterns = [
    path("read/<int:pk>/", reading.fragment, name="fragment"),
    path("editions/<int:pk>/<slug:part>/", reading.edition_part, name="edition-part"),
    path("corpus/", corpus.corpus, name="corpus"),
    path("corpus/upload/", corpus.upload, name="upload-corpus"),
    path("corpus/rebuild/", corpus.rebuild, name="rebuild-index"),
    path("read/<int:pk>/cutting/", corpus.cutting, name="cutting"),
    path("systems/", systems.system_list, name="systems"),
    path("new-system/<slug:kind>/", systems.new_system, name="new-system"),
    path("systems/<slug:name>/", systems.edit_system, name="edit-system"),
    path("systems/<slug:name>/switch/", systems.switch_system, name="switch-system"),
]
