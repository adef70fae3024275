from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path
from django.views.i18n import set_language

from core.views import operations, people, tokens

urlpatterns = [
    path("healthz", operations.healthz, name="healthz"),
    path("setup/<str:token>/", people.setup, name="setup"),
    path(
        "accounts/login/",
        LoginView.as_view(template_name="core/login.html"),
        name="login",
    ),
    path("join/<str:secret>/", people.join, name="join"),
    path("people/", people.people, name="people"),
    path("invitations/<int:pk>/revoke/", people.revoke_invitation, name="revoke-invitation"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", people.password, name="password"),
    path("accounts/tokens/", tokens.token_list, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("jobs/", operations.job_list, name="jobs"),
    path("jobs/<int:pk>/retry/", operations.retry_job, name="retry-job"),
]
