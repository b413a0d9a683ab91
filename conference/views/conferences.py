from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.downloads.log import log_download
from conference.forms.committee import LogFilterForm
from conference.forms.conferences import COPY, NewConferenceForm, SettingsForm
from conference.models import Member
from conference.policy import Right
from conference.reads import queries
from conference.services import conferences, imports, invitations, starting
from conference.views.base import (
    in_turn,
    paged,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    show,
    user_of,
)
from conference.views.operations import latest_of


@require_safe
@login_required
def home(request: HttpRequest) -> HttpResponse:
    places = [
        (member, policy.own_reviews(member).due().count())
        for member in policy.memberships(user_of(request)).order_by("-conference__created_at")
    ]
    context = {
        "places": places,
        "invitations": policy.invitations(user_of(request)),
        "submissions": policy.own_submissions(user_of(request)),
        "calls": policy.public_conferences().filter(submissions_open=True),
    }
    return render(request, "conference/home.html", context)


@require_POST
@login_required
def answer_invitation(request: HttpRequest, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.invitations(user_of(request)), pk=member)
    invitations.answer(user_of(request), found, accept="accept" in request.POST)
    return redirect("home")


@login_required
def create(request: HttpRequest) -> HttpResponse:
    earlier = {COPY + each.conference.slug: each for each in policy.chaired_by(user_of(request))}
    sources = [each.conference for each in earlier.values()]
    form = NewConferenceForm(posted(request), request.FILES or None, sources)
    if form.is_valid():
        file, start = form.cleaned_data["file"], form.cleaned_data["start"]
        with refusal_in(form):
            chair = starting.create(user_of(request), earlier.get(start, start), **form.chosen())
            with refusal_as_message(request):
                if file is not None:
                    return redirect(imports.receive(chair, file, {}))
            if start in earlier and form.cleaned_data["with_committee"]:
                query = {"again": earlier[start].conference.slug}
                return redirect(reverse("committee", args=[chair.conference.slug], query=query))
            return redirect(chair.conference)
    return render(request, "conference/new.html", {"form": form})


@right_required(Right.CONFIGURE)
@in_turn
def settings(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = SettingsForm(posted(request), viewer)
    if form.is_valid():
        with refusal_in(form):
            conferences.update(viewer, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("settings", viewer.conference.slug)
    return show(
        request, viewer, "conference/settings.html", form=form, **latest_of(viewer, "export")
    )


@require_POST
@right_required(Right.CONFIGURE)
def delete(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        conferences.delete(viewer)
        return redirect("home")
    return redirect("settings", viewer.conference.slug)


@require_safe
@right_required(Right.FOLLOW_PROGRESS)
def log(request: HttpRequest, viewer: Member) -> HttpResponseBase:
    form = LogFilterForm(request.GET)
    entries = (
        queries.log(viewer, **form.cleaned_data) if form.is_valid() else queries.log(viewer).none()
    )
    if request.GET.get("format") == "csv":
        return log_download(viewer.conference.slug, entries)
    return show(request, viewer, "conference/log.html", form=form, page=paged(request, entries))
