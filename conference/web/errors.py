import errno
import sys

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views import defaults

from conference.services.operations import PartlySavedError


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer 400, and name the limit if the request was over one."""
    most: dict[type[Exception], str] = {
        RequestDataTooBig: f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 10**6} MB of text",
        TooManyFilesSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files",
        TooManyFieldsSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields",
    }
    limit = most.get(type(exception))
    cause = f"The limit is {limit} at a time." if limit else "The request cannot be read."
    detail = f"{cause} Nothing was saved."
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail, "fields": {}}, status=400)
    if limit:
        return render(request, "too_much.html", {"detail": detail}, status=400)
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer 404, in the same words whether a thing is missing or hidden."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "Not found."}, status=404)
    return render(request, "404.html", status=404)


def failed(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if is_full or isinstance(error, OperationalError | InterfaceError):
        detail = "The site’s database or disk is unavailable, so do not count this as saved."
        return _later(request, 503, "The site is unavailable", detail, seconds=10)
    if isinstance(error, FileNotFoundError):
        detail = "A file is missing from the site’s storage. Please tell its operator."
        return _later(request, 503, "The file is unavailable", detail, seconds=60)
    if isinstance(error, PartlySavedError):
        return _later(request, 500, "A part was not saved", str(error), seconds=60)
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The server failed. Its log has the details."}, status=500)
    return HttpResponse(render_to_string("500.html"), status=500)


def too_many(request: HttpRequest, seconds: float) -> HttpResponse:
    return _later(request, 429, "Too many requests", "Nothing was saved.", int(seconds) + 1)


def _later(
    request: HttpRequest, status: int, title: str, detail: str, seconds: int
) -> HttpResponse:
    """Build an answer that asks the client to try again later.

    It is drawn without the request, whose user would have to be read from the database.
    """
    headers = {"Retry-After": str(seconds)}
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status, headers=headers)
    page = render_to_string("later.html", {"title": title, "detail": detail})
    return HttpResponse(page, status=status, headers=headers)
