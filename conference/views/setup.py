"""The chairs' pages for setting up tracks and decisions."""

from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from conference import letters, policy
from conference.forms.committee import TrackForm
from conference.forms.decision_kinds import KindForm, NewKindForm
from conference.models import Member
from conference.policy import Right
from conference.rules.decision_kinds import accept_takes_the_rest, kinds_of
from conference.services import decision_kinds, tracks
from conference.views.base import (
    in_turn,
    posted,
    refusal_in,
    right_required,
    show,
)
from fairchair.core.wording import quoted


@right_required(Right.CONFIGURE)
@in_turn
def track_list(request: HttpRequest, viewer: Member, track: UUID | None = None) -> HttpResponse:
    visible = policy.visible_tracks(viewer)
    chosen = get_object_or_404(visible, pk=track) if track else None
    form = TrackForm(posted(request), viewer.conference, chosen)
    if chosen and "remove" in request.POST:
        tracks.remove(viewer, chosen)
        return redirect("tracks", viewer.conference.slug)
    if form.is_valid():
        with refusal_in(form):
            messages.success(
                request, f"The track {tracks.save(viewer, chosen, **form.cleaned_data)} is saved."
            )
            return redirect("tracks", viewer.conference.slug)
    context = {"tracks": visible.prefetch_related("chairs"), "chosen": chosen, "form": form}
    return show(request, viewer, "conference/tracks.html", **context)


@right_required(Right.CONFIGURE)
@in_turn
def decisions(request: HttpRequest, viewer: Member, key: str = "") -> HttpResponse:
    conference = viewer.conference
    chosen = decision_kinds.named(conference, key) if key else None
    form = KindForm(posted(request), conference, chosen) if chosen else NewKindForm(posted(request))
    if form.is_valid():
        with refusal_in(form):
            save = (
                partial(decision_kinds.update, viewer, key)
                if key
                else partial(decision_kinds.add, viewer)
            )
            before, said = conference.accept, f"{quoted(save(**form.cleaned_data))} is saved."
            conference.refresh_from_db(fields=["accept"])
            if conference.accept != before:
                said += f" The number to accept is now {conference.accept:,}."
            messages.success(request, f"The decision {said}")
            return redirect("decision-kinds", conference.slug)
    if chosen is None:
        kinds = kinds_of(conference)
        rest = conference.accept and accept_takes_the_rest(conference)
        return show(
            request,
            viewer,
            "conference/decision_kinds.html",
            form=form,
            kinds=kinds,
            takes_the_rest=rest,
        )
    placeholders = letters.placeholders(
        conference, letters.for_decision(conference, chosen.decision).kind
    )
    context = {"form": form, "kind": chosen, "placeholders": placeholders}
    return show(request, viewer, "conference/decision_kind.html", **context)
