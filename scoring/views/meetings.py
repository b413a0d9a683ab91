"""The live meeting: starting it, following or leading it, and its view for a projector."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from conference import policy as conference_policy
from conference.models import Member
from conference.policy import Right
from conference.reads import reading
from conference.rules import staleness
from conference.views.base import (
    first_error,
    member_required,
    paper_list_of,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    show,
)
from scoring import policy
from scoring.forms.meetings import StartForm, SteeringForm
from scoring.models import Vote
from scoring.reads import plans, specs
from scoring.reads.meetings import ChancesAfter, Seat
from scoring.services import meetings, runs
from scoring.views import desk
from scoring.views.base import Screen
from scoring.views.papers import standing_of

SHOWN_OF_THE_ORDER = 50


@right_required(Right.LEAD_MEETING)
def start(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Show the order of the list that the address names, and on a POST start with it."""
    names: list[str] = []
    with refusal_as_message(request):
        names = _listed(request, viewer) if request.method == "GET" else []
    form = StartForm(posted(request), initial={"packed": names})
    if form.is_valid():
        names = form.cleaned_data["packed"]
        with refusal_in(form):
            meetings.start(viewer, names, form.cleaned_data["minutes"])
            return redirect("live", viewer.conference.slug)
    first = conference_policy.managed_documents(viewer).filter(
        identifier__in=names[:SHOWN_OF_THE_ORDER]
    )
    titles = dict(first.values_list("identifier", "title"))
    return show(
        request,
        viewer,
        "scoring/live/start.html",
        form=form,
        length=len(names),
        order=[(name, titles.get(name)) for name in names[:SHOWN_OF_THE_ORDER]],
        is_under_way=policy.meeting_for(viewer) is not None,
        hidden=len(conference_policy.hidden_identifiers(viewer)),
    )


def _listed(request: HttpRequest, viewer: Member) -> list[str]:
    if request.GET.get("from") != "meeting":
        return paper_list_of(request, viewer).checked().names()
    screen = Screen.of(request, viewer, specs.asked_by(viewer, request.GET))
    return desk.agenda_of(screen)[1] if screen.lookup.run else []


@member_required
def live(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Show the meeting. A page fetches `?part` to follow it, and `?room` is for a projector."""
    if request.method == "POST":
        with refusal_as_message(request):
            _act(request, viewer)
        return redirect("live", viewer.conference.slug)
    if is_for_the_room := "room" in request.GET:
        conference_policy.require(viewer, Right.LEAD_MEETING)
    meeting = policy.meeting_for(viewer)
    context: dict[str, Any] = {"part": "room" if is_for_the_room else "seat", "mark": ""}
    if meeting:
        seat = Seat(viewer, meeting)
        context |= {"seat": seat, "meeting": meeting, "choices": Vote.Choice, "mark": seat.mark}
        if is_for_the_room:
            context |= _for_the_room(seat)
        elif conference_policy.can(viewer, Right.LEAD_MEETING):
            context |= _for_a_chair(seat)
        else:
            context["next"] = seat.after_next()
    name = "_part" if "part" in request.GET else "projector" if is_for_the_room else "live"
    return show(request, viewer, f"scoring/live/{name}.html", **context)


def _act(request: HttpRequest, viewer: Member) -> None:
    if not (form := SteeringForm(request.POST)).is_valid():
        raise first_error(form)
    if "choice" in request.POST:
        meetings.vote(viewer, request.POST["choice"], form.cleaned_data["seen"])
    elif "end" in request.POST:
        meetings.end(viewer)
    else:
        meetings.steer(viewer, **form.cleaned_data)


def _for_the_room(seat: Seat) -> dict[str, Any]:
    """Return what everyone in the room may see: no name of a referee, and no decision."""
    paper, leaving = seat.current.paper, _leaving(seat)
    is_shown = paper and (seat.meeting.is_shown or not leaving[0][1])
    reviews = conference_policy.managed_reviews(seat.viewer).counted().filter(document=paper)
    has_scores = is_shown and seat.viewer.conference.ranking_open
    return {
        "paper": is_shown and paper,
        "leaving": leaving,
        "scores": sorted(reviews.values_list("score", flat=True), key=float) if has_scores else [],
    }


def _leaving(seat: Seat) -> list[tuple[Any, list[Member]]]:
    """Pair each item with those who must leave for it."""
    return [(item, seat.leavers[item.paper.pk] if item.paper else []) for item in seat.items]


def _for_a_chair(seat: Seat) -> dict[str, Any]:
    viewer, paper = seat.viewer, seat.current.paper
    context: dict[str, Any] = {
        "leaving": _leaving(seat),
        "buttons": desk.buttons(viewer.conference),
    }
    if paper is None:
        return context
    lookup = runs.look_up(specs.asked_by(viewer, {}))
    ranking = lookup.ranking if lookup.run and not lookup.run.error else None
    if ranking and paper.identifier not in ranking.board.index_of:
        ranking = None
    after = ChancesAfter(
        frozenset(plans.settled(viewer).items()), plans.contests(lookup.spec.scope)
    )
    chances = runs.derived(lookup.found, after) if ranking else {}
    meta = conference_policy.visible_meta_reviews(viewer).filter(document=paper).first()
    mark = [
        seat.mark,
        str(lookup.run),
        paper.decision,
        chances.get(paper.identifier),
        meta and meta.version,
    ]
    return (
        context
        | standing_of(viewer, paper, lookup if ranking else None)
        | {
            "paper": paper,
            "lookup": lookup,
            "meta": meta,
            "is_recommender_in_conflict": reading.is_recommender_in_conflict(viewer, meta),
            "outlook": chances.get(paper.identifier),
            "mark": staleness.digest(mark),
        }
    )
