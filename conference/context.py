from django.conf import settings
from django.http import HttpRequest


def installation(request: HttpRequest) -> dict[str, bool]:
    """What this installation has set up, for every template."""
    return {
        "can_send": bool(settings.EMAIL_HOST),
        "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
    }
