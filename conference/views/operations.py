"""The page on which a chair follows long work."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import urlencode

from conference import policy
from conference.models import Member, Operation
from conference.services import operations
from conference.views.base import member_required, own_address, show


def follow(
    request: HttpRequest, operation: Operation, afterwards: str, undo: str = ""
) -> HttpResponse:
    """Say what an operation did, with a button that posts to `undo`, or show its progress."""
    if operation.is_under_way:
        return redirect(f"{operation.get_absolute_url()}?{urlencode({'next': afterwards})}")
    messages.success(request, operation.message, extra_tags=undo)
    return redirect(afterwards)


def latest_of(viewer: Member, *kinds: str) -> dict[str, Any]:
    """Return what `parts/latest_operation.html` needs, to lead back to work that a page began."""
    latest = policy.own_operations(viewer).filter(kind__in=kinds).first()
    return {
        "latest": latest and operations.as_seen_by(viewer, latest),
        "latest_title": latest and operations.title_of(latest),
    }


@member_required
def progress(request: HttpRequest, viewer: Member, operation: UUID) -> HttpResponse:
    found = get_object_or_404(policy.own_operations(viewer), pk=operation)
    return show(
        request,
        viewer,
        "conference/operation.html",
        operation=operations.as_seen_by(viewer, found),
        title=operations.title_of(found),
        afterwards=own_address(request.GET.get("next", ""), viewer),
    )
