"""Settings. An installation changes them through the variables in docs/running.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

import fairchair
from fairchair.site import environment

# A wheel carries templates/ and static/ beside this file; a checkout has them at its top.
_HERE = Path(__file__).resolve().parent
_ASSETS = _HERE if (_HERE / "templates").is_dir() else _HERE.parents[1]

SECRET_KEY = environment.secret_key()
DEBUG = os.environ.get("FAIRCHAIR_DEBUG") == "1"
PUBLIC_URL = environment.public_url()
REDIS_URL = os.environ.get("REDIS_URL", "")

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

INSTALLED_APPS = [
    "conference",
    "scoring",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "allauth.socialaccount.providers.orcid",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "fairchair.site.health.answer_first",
    "django.middleware.security.SecurityMiddleware",
    "scoring.web.pulse.answer_early",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "fairchair.site.logs.log_requests",
    "csp.middleware.CSPMiddleware",
    "conference.web.middleware.note_arrival",
    "conference.web.middleware.keep_private",
    "conference.web.repeats.OnlyOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "conference.web.middleware.limit_rate",
    "conference.web.middleware.tell_of_signing_out",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "conference.web.typed.keep_past_signing_in",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "fairchair.site.urls"
WSGI_APPLICATION = "fairchair.site.wsgi.application"
WEB_PROCESSES = environment.web_processes()
WEB_THREADS = max(6, 12 // WEB_PROCESSES)  # in each
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "conference.web.cells",
                "conference.web.navigation",
                "conference.web.tags",
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "scoring.web.tags",
            ],
            "context_processors": [
                "conference.web.context.installation",
                "conference.web.context.words",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ],
        },
    }
]
FORM_RENDERER = "conference.forms.base.Renderer"
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # so that no installation has to run collectstatic

MEDIA_ROOT = environment.data_folder() / "files"  # which has no address: the policy serves them
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700
STORAGES = {
    "default": environment.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

_database: dict[str, Any]
if url := os.environ.get("DATABASE_URL"):
    _database = dict(dj_database_url.parse(url))
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": environment.private_file("fairchair.sqlite3"),
    }
if _database["ENGINE"].endswith("sqlite3"):
    # Writers queue for the lock from the start of a transaction, instead of failing halfway.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "cached_statements": 2000,  # the policy's long queries take longer to prepare than to run
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        "PRAGMA cache_size=-32000;"  # in kB, for each thread
        "PRAGMA soft_heap_limit=40000000",  # in bytes, for all of a process's together
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a tie settled by hand ticks a box for each paper
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20  # files have a limit of their own

LEASE_SECONDS = int(os.environ.get("FAIRCHAIR_LEASE_SECONDS") or 15)
REST_SECONDS = int(os.environ.get("FAIRCHAIR_REST_SECONDS") or 120)
RANKINGS_A_REFEREE = 10  # in ten minutes
CELERY_BROKER_URL = environment.broker_url()
CELERY_BROKER_TRANSPORT_OPTIONS = {} if REDIS_URL else {"polling_interval": 0.02}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # wait for Redis, however long it is away
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

AUTH_USER_MODEL = "conference.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "conference.web.adapters.AccountAdapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[fairchair] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_FORMS = {"signup": "conference.forms.signing_up.PasswordSignupForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_MAX_EMAIL_ADDRESSES = 10
ACCOUNT_RATE_LIMITS = {
    "login": "300/m/ip",  # a whole committee may sit behind one address
    "login_failed": "100/m/ip,5/300s/key",
    "manage_email": "10/m/user,50/d/user",  # each can mail a stranger
    "reset_password": "20/m/ip,5/m/key,20/d/key",
}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SIGNUP_FORM_CLASS = "conference.forms.accounts.SignupForm"
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ALLAUTH_TRUSTED_PROXY_COUNT = int(os.environ.get("FAIRCHAIR_PROXIES") or 0)
MFA_ALLOW_UNVERIFIED_EMAIL = True  # as proving an address ends any codes set up before
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "fairchair"
SOCIALACCOUNT_ADAPTER = "conference.web.adapters.ProviderAdapter"
SOCIALACCOUNT_FORMS = {"signup": "conference.forms.signing_up.ProviderSignupForm"}
SOCIALACCOUNT_PROVIDERS = environment.sign_in_providers()

# Every process must know of a wrong password. Requests are too many to count in files, so without
# Redis each process counts its own.
_caches: dict[str, Any] = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": environment.data_folder() / "cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
    "requests": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}
_in_redis = {"BACKEND": "fairchair.site.cache.RedisOrMemoryCache", "LOCATION": REDIS_URL}
CACHES = dict.fromkeys(_caches, _caches["requests"] | _in_redis) if REDIS_URL else _caches

EMAIL_HOST = os.environ.get("EMAIL_HOST", "")
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if EMAIL_HOST else 'console'}.EmailBackend"
EMAIL_PORT = int(os.environ.get("EMAIL_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("EMAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("EMAIL_PASSWORD", "")
EMAIL_USE_TLS = (os.environ.get("EMAIL_SECURITY") or "starttls") == "starttls"
EMAIL_USE_SSL = os.environ.get("EMAIL_SECURITY") == "tls"
EMAIL_TIMEOUT = 20
EMAILS_A_MINUTE = int(os.environ.get("EMAIL_PER_MINUTE") or 600)
NOTICE_SECONDS = int(os.environ.get("FAIRCHAIR_NOTICE_SECONDS") or 20)
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or "fairchair@localhost"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'", *["https:"] * bool(SOCIALACCOUNT_PROVIDERS)],  # sign-in leaves us
        "frame-ancestors": ["'none'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["conference.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["conference.api.authentication.TokenAllows"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "conference.api.protocol.FirstRenderer",
    "DEFAULT_METADATA_CLASS": None,  # the schema describes the routes, and OPTIONS does not
    "DEFAULT_PAGINATION_CLASS": "conference.api.protocol.Pagination",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["conference.web.middleware.RequestThrottle"],
    "DEFAULT_THROTTLE_RATES": {
        "user": os.environ.get("FAIRCHAIR_API_RATE") or "6000/minute",
        "pages": os.environ.get("FAIRCHAIR_PAGE_RATE") or "3000/minute",
    },
    "NUM_PROXIES": ALLAUTH_TRUSTED_PROXY_COUNT,
    "EXCEPTION_HANDLER": "conference.api.failures.explain",
    "URL_FORMAT_OVERRIDE": None,  # ?format= belongs to the ranking
}
SPECTACULAR_SETTINGS = {
    "TITLE": "fairchair",
    "DESCRIPTION": "Conferences, reviews, rankings and decisions. Send a token as `Bearer TOKEN`.",
    "VERSION": fairchair.__version__,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["conference.api.failures.describe"],
    "SCHEMA_PATH_PREFIX": r"/api/v1(/conferences/\{slug\})?",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"class": "fairchair.site.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "fairchair.requests": {
            "level": "INFO" if os.environ.get("FAIRCHAIR_LOG_REQUESTS") == "1" else "WARNING"
        },
        "pypdf": {"level": "CRITICAL"},  # which quotes the files that it finds odd
        "waitress.queue": {"level": "ERROR"},
    },
}
