from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path
from django.views.i18n import set_language

from core import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("setup/<str:token>/", views.setup, name="setup"),
    path(
        "accounts/login/",
        LoginView.as_view(template_name="core/login.html"),
        name="login",
    ),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", views.password, name="password"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<int:pk>/retry/", views.retry_job, name="retry-job"),
]
