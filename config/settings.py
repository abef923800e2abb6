"""Settings, all from the environment. Importing this module touches no file and no database."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from django.utils.functional import SimpleLazyObject

from annotation.core import keys
from config import environment as env
from config.broker import verifying

OVERREAD_HOME = (
    Path(env.text("OVERREAD_HOME") or platformdirs.user_data_dir("overread", appauthor=False))
    .expanduser()
    .resolve()
)
OVERREAD_KEYS: str = env.text("OVERREAD_KEYS")
OVERREAD_URL: str = env.address("OVERREAD_URL", "http://127.0.0.1:8000")
OVERREAD_WEBHOOK_URLS: list[str] = env.words("OVERREAD_WEBHOOK_URLS")
OVERREAD_TRUSTED_PROXIES: list[str] = env.words("OVERREAD_TRUSTED_PROXIES")
REDIS_URL: str = verifying(env.text("REDIS_URL"))
OVERREAD_JOB_LEASE_SECONDS: float = env.number("OVERREAD_JOB_LEASE_SECONDS", 30.0, positive=True)
# How long a writer waits for its turn, and how long PostgreSQL lets a transaction stand idle.
OVERREAD_LOCK_SECONDS: float = 20
OVERREAD_IDLE_TRANSACTION_SECONDS: float = max(5, OVERREAD_JOB_LEASE_SECONDS)
OVERREAD_METRICS_TOKEN: str = env.secret("OVERREAD_METRICS_TOKEN")
# The tests set it, so that a function marked `needs_lock` fails when it is called without the lock.
OVERREAD_CHECK_LOCKS: bool = False

DEBUG = env.switch("OVERREAD_DEBUG")
# Lazy, because the keys of a new installation are made only once its database is known to be empty.
SECRET_KEY = SimpleLazyObject(lambda: keys.keyed_digest("django", "secret key").hex())
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    urlsplit(OVERREAD_URL).hostname,
    *env.words("OVERREAD_ALLOWED_HOSTS"),
]
CSRF_TRUSTED_ORIGINS = ["{0.scheme}://{0.netloc}".format(urlsplit(OVERREAD_URL))]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = OVERREAD_URL.startswith("https://")
SECURE_SSL_HOST = urlsplit(OVERREAD_URL).netloc
SECURE_HSTS_SECONDS = env.number("OVERREAD_HSTS_SECONDS", 365 * 24 * 60 * 60) if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
SESSION_COOKIE_AGE = 12 * 60 * 60

DATABASES: dict[str, dict[str, Any]]
if _database := env.database("DATABASE_URL"):
    DATABASES = {"default": _database}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": OVERREAD_HOME / "overread.sqlite3"}
    }
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = "config.sqlite3"
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that starts as a reader cannot wait for the write lock; it fails at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": OVERREAD_LOCK_SECONDS,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10, **DATABASES["default"].get("OPTIONS", {})}
    # This prepares the statements of `annotation.core.sql`. The ORM's are never prepared.
    DATABASES["default"]["OPTIONS"].setdefault("prepare_threshold", 1)
if OVERREAD_KEYS and DATABASES["default"]["ENGINE"].endswith("postgresql"):
    DATABASES["default"].setdefault("OPTIONS", {})["application_name"] = keys.connection_name(OVERREAD_KEYS)
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "config",
    "modeling",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "config.health.answer_probes",
    "config.proxies.trusted_proxy_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.metrics.time_requests",
    "config.middleware.log_requests",
    "config.middleware.protect_pages",
    "annotation.web.idempotency.IdempotencyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "annotation.accounts.sessions.guard",
    "config.middleware.limit_forms",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["annotation.templatetags.overread", "django.contrib.humanize.templatetags.humanize"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotation.accounts.sessions.page_context",
            ],
        },
    }
]
FORM_RENDERER = "annotation.web.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

AUTH_USER_MODEL = "annotation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
PASSWORD_RESET_TIMEOUT = 7 * 24 * 60 * 60
LOGIN_URL = "login"
SESSION_EXPIRE_AT_BROWSER_CLOSE = True

OVERREAD_REQUIRE_SECOND_FACTOR: bool = env.switch("OVERREAD_REQUIRE_SECOND_FACTOR")
OVERREAD_IDLE_MINUTES: float = max(0.0, env.number("OVERREAD_IDLE_MINUTES", 15.0))
OVERREAD_LOCKOUT_ATTEMPTS: int = max(1, env.number("OVERREAD_LOCKOUT_ATTEMPTS", 5))
OVERREAD_LOCKOUT_MINUTES: float = env.number("OVERREAD_LOCKOUT_MINUTES", 15.0)
OVERREAD_TOKEN_MAX_DAYS: int = env.number("OVERREAD_TOKEN_MAX_DAYS", 365)
OVERREAD_OIDC_ISSUER: str = env.text("OVERREAD_OIDC_ISSUER").rstrip("/")
OVERREAD_OIDC_CLIENT_ID: str = env.text("OVERREAD_OIDC_CLIENT_ID")
OVERREAD_OIDC_CLIENT_SECRET: str = env.secret("OVERREAD_OIDC_CLIENT_SECRET")
OVERREAD_OIDC_NAME: str = env.text("OVERREAD_OIDC_NAME") or "single sign-on"
OVERREAD_OIDC_HAS_SECOND_FACTOR: bool = env.switch("OVERREAD_OIDC_HAS_SECOND_FACTOR")
OVERREAD_OIDC_AUTH_METHOD = env.choice(
    "OVERREAD_OIDC_AUTH_METHOD", "auto", "client_secret_basic", "client_secret_post"
)
OVERREAD_OIDC_EMAIL_CLAIM: str = env.text("OVERREAD_OIDC_EMAIL_CLAIM")
ACCOUNT_ADAPTER = "annotation.accounts.allauth_adapters.Accounts"
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(OVERREAD_URL).scheme
SOCIALACCOUNT_ADAPTER = "annotation.accounts.allauth_adapters.SingleSignOn"
MFA_ADAPTER = "annotation.accounts.allauth_adapters.SecondFactor"
MFA_TOTP_ISSUER = f"Overread at {urlsplit(OVERREAD_URL).hostname}"
MFA_TOTP_TOLERANCE = 1
MFA_RECOVERY_CODE_DIGITS = 12

USE_I18N = False
TIME_ZONE = env.time_zone("OVERREAD_TIME_ZONE")
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = Path(env.text("OVERREAD_FILES") or OVERREAD_HOME / "files")
STORAGES = {
    "default": {"BACKEND": "config.storage.FsyncStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024 * 1024

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.web.api_auth.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["annotation.web.api_parsing.TextSafeJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "annotation.web.api_schema.RouteSchema",
    "EXCEPTION_HANDLER": "annotation.web.api_errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Overread",
    "DESCRIPTION": "Blind double reading, adjudication and export of clinical text.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": r"/api/v1(/studies/\{study\})?",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay inline: several fields share a name, such as `kind`, and mean different things.
    "POSTPROCESSING_HOOKS": ["annotation.web.api_errors.document_common_errors"],
}

CELERY_BROKER_URL = REDIS_URL or "memory://"
CELERY_TASK_IGNORE_RESULT = True
# The job row's lease recovers lost work. A late acknowledgement would make Redis repeat long jobs.
CELERY_TASK_ACKS_LATE = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# It affects only late acknowledgement, but left unset it is warned of at every lost connection.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_timeout": 5,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
    # A worker whose acknowledgement timed out on a frozen Redis would never take another message.
    "ack_emulation": False,
}

_LOG_FORMATTERS = {"text": "config.logs.RedactingFormatter", "json": "config.logs.JSONFormatter"}
_log_formatter = _LOG_FORMATTERS[env.choice("OVERREAD_LOG_FORMAT", *_LOG_FORMATTERS)]
_log_level = env.choice("OVERREAD_LOG_LEVEL", "warning", "info", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "logging.Formatter" if DEBUG else _log_formatter,
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        # Libraries stay at WARNING, since nobody has read what they say below it.
        **{package: {"level": _log_level} for package in ("annotation", "config", "modeling")},
    },
}
