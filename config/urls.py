from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("core.urls")),
    path("", include("search.urls")),
    path("", include("annotation.urls")),
    path("", include("evaluation.urls")),
    path("api/v1/", include("evaluation.api.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "core.views.errors.bad_request"
handler403 = "core.views.errors.forbidden"
handler500 = "core.views.errors.server_error"
