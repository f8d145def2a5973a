"""One settings module for every role. The environment makes all the differences; docs/hosting.md lists them."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from config import keys, paths
from config.model_settings import ModelSettings
from config.processes import programs
from config.sign_in_settings import *  # noqa: F403

env = environ.Env()
PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = paths.data_dir()

ROLE: str = env.str("TILLGUARD_ROLE", "web")
KEYS: dict[str, bytes] = keys.load(ROLE, DATA_DIR)
SECRET_KEY = KEYS["secret"].hex()
DEMO: bool = env.bool("TILLGUARD_DEMO", False)
ALLOW_LIVE: bool = env.str("TILLGUARD_ALLOW_LIVE", "") == "1"
OPEN_SIGN_UP: bool = env.bool("TILLGUARD_OPEN_SIGN_UP", False)
ALERT_DESTINATIONS: list[str] = env.list("TILLGUARD_ALERT_DESTINATIONS", default=[]) or ["telegram", "slack", "discord"]
SIMULATOR_URL: str = env.str("TILLGUARD_SIMULATOR_URL", "http://127.0.0.1:8001").rstrip("/")
PUBLIC_URL: str = env.str("TILLGUARD_PUBLIC_URL", "http://127.0.0.1:8000").rstrip("/")
LLM = ModelSettings.read(os.environ)

DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(PUBLIC_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https://")
if SECURE_SSL_REDIRECT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# Asking browsers to preload HSTS binds a whole domain for years, which only its owner may decide.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
LARGEST_UPLOAD: int = 50 * 1024 * 1024  # A whole request. Each file has a smaller limit of its own.
PROXY_HEADER: str = env.str("TILLGUARD_PROXY_HEADER", "")
RATE_LIMIT: int = env.int("TILLGUARD_RATE_LIMIT", 600)
METRICS_TOKEN: str = env.str("TILLGUARD_METRICS_TOKEN", "")
DEMO_PASSCODE: str = env.str("TILLGUARD_DEMO_PASSCODE", "")
DEMO_DAILY_CAP: int = env.int("TILLGUARD_DEMO_DAILY_CAP", 0)
APPEND_SLASH = False

INSTALLED_APPS = [
    "config",
    "agent",
    "approvals",
    "policy",
    "paypal_gateway",
    "merchants",
    "audit",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "django_htmx",
    "django_q",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "config.hardening.front.middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "config.hardening.screening.middleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.hardening.rates.middleware",
    "config.hardening.screening.fields_middleware",
    "config.hardening.public_demo.middleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "config.hardening.resending.middleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "config.urls"
CSRF_FAILURE_VIEW = "config.views.errors.csrf_failure"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package; a checkout keeps them at the top.
        "DIRS": [next(path for base in (PACKAGE_DIR, PACKAGE_DIR.parent) if (path := base / "templates").is_dir())],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "config.context_processors.frame",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "merchants.templatetags.display"],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

_database: dict[str, Any]
if env.str("DATABASE_URL", ""):
    _database = env.db("DATABASE_URL")
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "tillguard.sqlite3",
        # FULL: the record of a send must outlive a power cut, or the send could be repeated as new.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
# Wrong passwords are counted here, so every web process must see it, and other tries must not crowd them out.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

WEB_THREADS: int = programs.WEB_THREADS
WORKERS: dict[str, int] = {
    "decider": 1,
    "planner": env.int("TILLGUARD_PLANNER_WORKERS", 4 if LLM.model else 2),
    "executor": env.int("TILLGUARD_EXECUTOR_WORKERS", 4),
}
# A planner's job makes one call of the model at most.
_timeouts = dict.fromkeys(WORKERS, 45) | {"planner": 45 + LLM.timeout}
Q_CLUSTER = {
    "name": "tillguard",
    "orm": "default",
    "poll": 0.05,
    "timeout": 45,
    "retry": 120,
    "queue_limit": 1,  # The retry clock starts at prefetch.
    "bulk": 1,
    "ack_failures": True,  # Job rows own retries.
    "save_limit": -1,
    "scheduler": False,
    "recycle": 20_000,
    "log_level": "WARNING",
    "ALT_CLUSTERS": {
        queue: {"workers": WORKERS[queue], "timeout": timeout, "retry": 2 * timeout + 30}
        for queue, timeout in _timeouts.items()
    },
}

SENDS_MAIL: bool = env.bool("TILLGUARD_SENDS_MAIL", False) or bool(env.str("TILLGUARD_EMAIL_URL", ""))
if env.str("TILLGUARD_EMAIL_URL", ""):
    vars().update(env.email_url("TILLGUARD_EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("TILLGUARD_EMAIL_FROM", "tillguard@localhost")

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ar", "العربية")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],  # Or the schema would offer forms too.
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {"TITLE": "Tillguard", "VERSION": "1", "OAS_VERSION": "3.1.0", "SCHEMA_PATH_PREFIX": "/api/v1"}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "config.logs.JsonLines"}},
    "filters": {
        # Our 503s are answers, such as "not ready yet", and not faults.
        "no_503": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json", "filters": ["no_503"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "config.hardening.front": {"level": "INFO" if env.bool("TILLGUARD_LOG_REQUESTS", False) else "WARNING"},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
