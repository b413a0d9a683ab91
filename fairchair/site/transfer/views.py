from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from conference.models import Member
from conference.policy import Right
from conference.views.base import posted, refusal_as_message, refusal_in, right_required, user_of
from conference.views.operations import follow
from fairchair.site.transfer import download, handing_over, packing
from fairchair.site.transfer.forms import RestoreForm


@right_required(Right.EXPORT)
def export(request: HttpRequest, viewer: Member) -> HttpResponseBase:
    """Have the worker pack the export, or for a GET send it as it is made."""
    form = "json" if (posted(request) or request.GET).get("format") == "json" else "zip"
    if request.method != "POST":
        return download.whole_conference(viewer, form)
    settings = reverse("settings", args=[viewer.conference.slug])
    return follow(request, packing.start(viewer, form), settings)


@right_required(Right.EXPORT)
def packed_export(request: HttpRequest, viewer: Member, operation: UUID) -> HttpResponseBase:
    with refusal_as_message(request):
        return packing.download(viewer, operation)
    return redirect("settings", viewer.conference.slug)


@login_required
def restore(request: HttpRequest) -> HttpResponse:
    form = RestoreForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusal_in(form):
            conference = handing_over.restore(user_of(request), **form.cleaned_data).conference
            messages.success(
                request,
                f"{conference} is imported. Members with no account here need an invitation.",
            )
            return redirect(conference)
    return render(request, "site/restore.html", {"form": form})
