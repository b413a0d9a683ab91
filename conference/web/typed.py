"""Give back the prose of a form that is refused whole, so that its writer can keep it."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render, resolve_url

from conference.web.middleware import View

SHORTEST_PROSE = 30  # characters
_PROSE = re.compile(r"[^!-~]")  # which no key or token has: a space, or more than ASCII


def prose_in(request: HttpRequest) -> list[str]:
    """List the longer texts of a form, if it was sent from one of our own pages."""
    posted = request.POST if getattr(request, "csrf_processing_done", False) else {}
    texts = (str(posted[name]) for name in posted if "password" not in name)
    return [text for text in texts if len(text) >= SHORTEST_PROSE and _PROSE.search(text)]


def keep_past_signing_in(get_response: View) -> View:
    """Show a form's prose before sending its writer to sign in again, which would drop it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method == "POST" and "text/html" in request.headers.get("Accept", ""):
            target = response.get("Location", "")
            if target.startswith(f"{resolve_url(settings.LOGIN_URL)}?") and prose_in(request):
                return render(request, "signed_out.html", {"sign_in": target}, status=403)
        return response

    return middleware
