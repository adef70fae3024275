from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from core.views import login, operations, people, security, tokens

urlpatterns = [
    path("healthz", operations.healthz, name="healthz"),
    path("setup/<str:token>/", people.setup, name="setup"),
    path("accounts/login/", login.log_in, name="login"),
    path("accounts/login/code/", login.code, name="mfa_authenticate"),  # allauth's name for it
    path("accounts/reset/", login.forgotten, name="forgotten"),
    path("accounts/reset/<int:pk>/<str:token>/", login.reset, name="reset"),
    path("accounts/oidc/", login.oidc_login, name="oidc"),
    path("accounts/oidc/callback/", login.oidc_callback, name="oidc-callback"),
    path("accounts/security/", security.security, name="security"),
    path("accounts/security/totp/", security.confirm_totp, name="confirm-totp"),
    path("people/<int:pk>/recovery/", people.recovery, name="recovery"),
    path("join/<str:secret>/", people.join, name="join"),
    path("people/", people.people, name="people"),
    path("invitations/<int:pk>/revoke/", people.revoke_invitation, name="revoke-invitation"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", people.password, name="password"),
    path("accounts/tokens/", tokens.token_list, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("status/", operations.status, name="status"),
    path("jobs/", operations.job_list, name="jobs"),
    path("jobs/<int:pk>/retry/", operations.retry_job, name="retry-job"),
]
