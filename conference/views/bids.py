from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from conference import policy
from conference.forms.committee import PairForm, ProfileForm
from conference.models import Bid, Member
from conference.policy import Right
from conference.reads import naming, suggestions
from conference.reads.bidding import closest_publications, lacking_bids, likely_first
from conference.services import bids, conflicts, documents
from conference.views.base import (
    in_turn,
    member_required,
    paged,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    search_of,
    show,
)
from conference.views.uploads import take_in
from fairchair.core.errors import InputError

PREFIX = "bid-"


@member_required
def bidding(request: HttpRequest, viewer: Member) -> HttpResponse:
    if request.method == "POST":
        wishes = {
            name.removeprefix(PREFIX): request.POST.get(name, "")
            for name in request.POST
            if name.startswith(PREFIX) and name.isprintable()
        }
        if "X-Quietly" in request.headers:  # one bid, sent by the page's script
            return _place_quietly(viewer, wishes)
        with refusal_as_message(request):
            bids.place(viewer, wishes)
        return redirect(request.get_full_path())
    search = search_of(request, viewer)
    page = paged(request, likely_first(viewer, search, request.GET.get("only", "")))
    found = policy.biddable_documents(viewer).in_bulk(page.object_list)
    own = dict(policy.visible_bids(viewer).filter(member=viewer).values_list("document", "wish"))
    closest = closest_publications(viewer, found)
    return show(
        request,
        viewer,
        "conference/bidding.html",
        page=page,
        search=search,
        rows=[(found[pk], own.get(pk, ""), closest.get(pk)) for pk in page if pk in found],
        has_publications=bool(closest) or policy.own_publications(viewer).exists(),
        wishes=[*Bid.Wish.choices, ("", "No bid")],
    )


def _place_quietly(viewer: Member, wishes: dict[str, str]) -> HttpResponse:
    try:
        bids.place(viewer, wishes)
    except (InputError, PermissionDenied) as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=400)
    return HttpResponse(status=204)


@member_required
@in_turn
def profile(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = ProfileForm(posted(request), viewer)
    if form.is_valid():
        with refusal_in(form):
            bids.describe_self(viewer, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect(
                "bidding" if policy.can(viewer, Right.BID) else "my-reviews", viewer.conference.slug
            )
    return show(request, viewer, "conference/profile.html", form=form)


@right_required(Right.MATCH_REFEREES)
def overview(request: HttpRequest, viewer: Member) -> HttpResponse:
    if request.method == "POST":
        return take_in(request, viewer, "conflicts" if "conflicts" in request.POST else "bids")
    return show(request, viewer, "conference/bids.html", page=paged(request, lacking_bids(viewer)))


@right_required(Right.MATCH_REFEREES)
def suggested_conflicts(request: HttpRequest, viewer: Member) -> HttpResponse:
    if (form := PairForm(posted(request))).is_valid():
        with refusal_as_message(request):
            document = documents.named(viewer, form.cleaned_data["document"])
            member = naming.named(viewer, form.cleaned_data["referee"])
            if "confirm" in request.POST:
                conflicts.declare_conflict(viewer, document.identifier, member)
            else:
                bids.clear(viewer, document, member)
        return redirect(request.get_full_path())
    return show(
        request,
        viewer,
        "conference/suggestions.html",
        page=paged(request, suggestions.Suggestions(viewer)),
    )
