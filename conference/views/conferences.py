from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from conference import policy
from conference.forms.conferences import NewConferenceForm, SettingsForm
from conference.models import Member, Review
from conference.services import conferences, imports
from conference.views.base import (
    chair_required,
    member_required,
    paged,
    posted,
    refusal_as_message,
    refusal_in,
    show,
    user_of,
)


@login_required
def home(request: HttpRequest) -> HttpResponse:
    places = [
        (member, policy.own_reviews(member).filter(state=Review.State.ASSIGNED).count())
        for member in policy.memberships(user_of(request)).order_by("-conference__created_at")
    ]
    return render(request, "conference/home.html", {"places": places})


@login_required
def create(request: HttpRequest) -> HttpResponse:
    form = NewConferenceForm(posted(request), request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data.pop("file")
        with refusal_in(form):
            chair = conferences.create(user_of(request), **form.cleaned_data)
            with refusal_as_message(request):
                if file is not None:
                    return redirect(imports.receive(chair, file, {}))
            return redirect(chair.conference)
    return render(request, "conference/new.html", {"form": form})


@member_required
def entrance(request: HttpRequest, viewer: Member) -> HttpResponse:
    return redirect("ranking" if viewer.is_chair else "my-reviews", viewer.conference.slug)


@chair_required
def settings(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = SettingsForm(posted(request), viewer.conference)
    if form.is_valid():
        with refusal_in(form):
            conferences.update(viewer, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("settings", viewer.conference.slug)
    return show(request, viewer, "conference/settings.html", form=form)


@chair_required
def log(request: HttpRequest, viewer: Member) -> HttpResponse:
    entries = policy.visible_log(viewer).select_related("document")
    return show(request, viewer, "conference/log.html", page=paged(request, entries))
