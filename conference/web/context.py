from django.conf import settings
from django.http import HttpRequest

from conference import policy
from conference.rules import nouns
from fairchair.formats.containers.limits import MOST_BYTES


def installation(request: HttpRequest) -> dict[str, object]:
    """Return what this installation has set up, as context for every template."""
    return {
        "can_send": bool(settings.EMAIL_HOST),
        "expects_authors": policy.expects_authors,  # asked only by a page that uses it
        "origin": lambda: request.build_absolute_uri("/").rstrip("/"),
        "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
        "form_limits": {
            "text-bytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            "file-bytes": MOST_BYTES,
            "files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
            "fields": settings.DATA_UPLOAD_MAX_NUMBER_FIELDS,
        },
    }


def words(request: HttpRequest) -> dict[str, str]:
    """Return what papers are called. A text that comes from Python goes through `|worded`."""
    usual = {"noun": "paper", "nouns": "papers", "Noun": "Paper", "Nouns": "Papers"}
    return {name: nouns.worded(word) for name, word in usual.items()}
