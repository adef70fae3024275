"""Settings. With no variable set the store is embedded; each *_URL moves one part of it to a server."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from config import home
from core import limits

env = environ.Env()
BASE_DIR = Path(__file__).resolve().parent.parent

TARAZA_HOME = home.locate()
TARAZA_URL = env.str("TARAZA_URL", "").rstrip("/")
DATABASE_URL = env.str("DATABASE_URL", "")
REDIS_URL = env.str("REDIS_URL", "")
OPENSEARCH_URL = env.str("OPENSEARCH_URL", "")
OPENSEARCH_SHARDS = env.int("OPENSEARCH_SHARDS", 1)
OPENSEARCH_REPLICAS = env.int("OPENSEARCH_REPLICAS", 1)
TARAZA_CBD_URL = env.str("TARAZA_CBD_URL", "") or "https://cbd.minjust.gov.kg/api/v1"
# Django's debug page hides a setting by the word SECRET in its name.
SEARCH_HOSTS_WITH_SECRETS = env.str("TARAZA_SEARCH_HOSTS", "")
TARAZA_NEURAL = env.bool("TARAZA_NEURAL", True)

DEBUG = env.bool("TARAZA_DEBUG", False)
SECRET_KEY = env.str("TARAZA_SECRET_KEY", "") or home.secret_key(TARAZA_HOME)
LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOOPBACK_HOSTS]
if TARAZA_URL:
    ALLOWED_HOSTS.append(urlsplit(TARAZA_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [TARAZA_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = TARAZA_URL.startswith("https:")
if SECURE_SSL_REDIRECT:
    SECURE_SSL_HOST = urlsplit(TARAZA_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # The browsers' preload list takes a whole registered domain, which is not Taraza's to sign up.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
FORWARDED_ALLOW_IPS = env.str("FORWARDED_ALLOW_IPS", "127.0.0.1,::1")  # gunicorn reads it too.
CSRF_FAILURE_VIEW = "core.views.errors.csrf_failure"
SECURE_CSP = {
    **dict.fromkeys(["default-src", "base-uri", "frame-ancestors"], (CSP.NONE,)),
    **dict.fromkeys(["script-src", "style-src", "connect-src", "form-action"], (CSP.SELF,)),
    "img-src": [CSP.SELF, "data:"],  # TOTP's QR code and Swagger's icons
}
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FORM
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.FIELDS
DATA_UPLOAD_MAX_NUMBER_FILES = limits.FORM_FILES

INSTALLED_APPS = [
    "evaluation",
    "annotation",
    "search",
    "core",
    "config.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "core.logs.middleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "core.proxy.SchemeMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "core.api.errors.middleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "core.admission.AdmissionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "core.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.i18n",
                "annotation.work.waiting",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]

database: dict[str, Any]
if DATABASE_URL:
    database = env.db_url_config(DATABASE_URL)
    # Prepared statements: planning took half of the database's time on a verdict.
    options = {"connect_timeout": 5, "server_side_binding": True, "prepare_threshold": 2}
    database["OPTIONS"] = options | database.get("OPTIONS", {})
else:
    database = {
        "ENGINE": "core.sqlite",
        "NAME": TARAZA_HOME / "taraza.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
DATABASES = {"default": {**database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

AUTH_USER_MODEL = "core.User"
SESSION_ENGINE = "core.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_RESET_TIMEOUT = 24 * 3600
ACCOUNT_ADAPTER = "core.login.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {
    "login_failed": f"{limits.WRONG_FROM_ADDRESS}/{limits.LOGIN_PAUSE}s/ip,"
    f"{limits.WRONG_PASSWORDS}/{limits.LOGIN_PAUSE}s/key",
    "change_password": f"{limits.PASSWORD_CHANGES}/{limits.LOGIN_PAUSE}s/user",
    "login_from_anywhere": f"{limits.LOGINS_AN_HOUR}/h/key",
    "reset_password": f"{limits.RESETS_FROM_ADDRESS}/h/ip,{limits.RESETS_AN_HOUR}/h/key",
}
# allauth keeps these counts in the cache. A full cache drops live entries, so a small one could be flushed.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "login_counts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
MFA_ADAPTER = "core.login.adapters.CodeAdapter"
MFA_TOTP_ISSUER = "Taraza"
MFA_TOTP_TOLERANCE = 1  # A phone's clock may be half a minute off.
SOCIALACCOUNT_ADAPTER = "core.login.oidc.Adapter"
OIDC_ISSUER = env.str("TARAZA_OIDC_ISSUER", "")
OIDC_CLIENT_ID = env.str("TARAZA_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = env.str("TARAZA_OIDC_CLIENT_SECRET", "")
OIDC_NAME = env.str("TARAZA_OIDC_NAME", "") or urlsplit(OIDC_ISSUER).hostname or ""

EMAIL_URL = env.str("EMAIL_URL", "")
smtp = env.email_url_config(EMAIL_URL or "smtp://localhost")  # Django wants a mailer even if nothing is sent.
MAILERS = {
    "default": {
        "BACKEND": smtp["EMAIL_BACKEND"],
        "OPTIONS": {
            "host": smtp["EMAIL_HOST"],
            "port": smtp["EMAIL_PORT"],
            "username": smtp["EMAIL_HOST_USER"],
            "password": smtp["EMAIL_HOST_PASSWORD"],
            "use_tls": smtp.get("EMAIL_USE_TLS"),
            "use_ssl": smtp.get("EMAIL_USE_SSL"),
            "timeout": 20,
        },
    }
}
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"taraza@{urlsplit(TARAZA_URL).hostname or 'localhost'}"

LANGUAGE_CODE = "en"
LANGUAGES = [("ru", "Русский"), ("ky", "Кыргызча"), ("en", "English")]
LOCALE_PATHS = [BASE_DIR / "config" / "locale"]
TIME_ZONE = env.str("TARAZA_TIME_ZONE", "Asia/Bishkek")

# Served straight from the packages, so that an installation has no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["core.tokens.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.errors.handle",
    "PAGE_SIZE": 100,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Taraza API",
    "VERSION": "1",
    "COMPONENT_SPLIT_PATCH": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# A job's row is the truth and a message only wakes a worker, so nothing here needs to be durable.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_timeout": 2, "socket_connect_timeout": 1, "max_retries": 0}
else:
    queue = TARAZA_HOME / "queue"
    queue.mkdir(exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost/"
    CELERY_BROKER_TRANSPORT = "core.folder_queue:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(queue),
        "data_folder_out": str(queue),
        "polling_interval": 0.05,
    }
CELERY_APP = "config.celery.app"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# No limit: threads acknowledge late, so under any limit a burst stalls for a second or two at a time.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "core.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "core": {"level": "INFO" if env.bool("TARAZA_LOG_REQUESTS", False) else "NOTSET"},
        "django": {"handlers": [], "level": "ERROR"},
        "opensearch": {"level": "ERROR"},
    },
}
