from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from conference import policy as conference_policy
from conference.forms.committee import PairForm
from conference.models import Member
from conference.policy import Right
from conference.reads import rounds
from conference.reads.search import PeopleSearch
from conference.rules.rounds import Quotas
from conference.views.base import (
    back,
    first_error,
    own_address,
    paged,
    refusal_as_message,
    right_required,
    search_of,
    show,
)
from conference.views.operations import follow, latest_of
from scoring import policy
from scoring.downloads import pairs
from scoring.forms.proposals import ProposalForm
from scoring.models import Proposal
from scoring.reads import proposed
from scoring.services import proposals

ADVICE_SHOWN = 100


def _own(viewer: Member, proposal: UUID) -> Proposal:
    return get_object_or_404(policy.own_proposals(viewer), pk=proposal)


@right_required(Right.MATCH_REFEREES)
def overview(request: HttpRequest, viewer: Member) -> HttpResponse:
    search = search_of(request, viewer)
    if request.method == "POST":
        with refusal_as_message(request):
            if not (form := ProposalForm(request.POST)).is_valid():
                raise first_error(form)
            return redirect(proposals.start(viewer, request.GET, **form.cleaned_data, among=search))
        return back(request, viewer)
    return show(
        request,
        viewer,
        "scoring/proposals.html",
        search=search,
        round=rounds.latest(viewer),
        extra_load=Quotas(viewer.conference).extra,
        count=search.among(search.listed).count(),
        proposals=policy.own_proposals(viewer).defer("outcome")[:20],
        referees=conference_policy.assignable_members(viewer)
        .exclude(is_area_chair=True, quota=None)
        .count(),
        area_chairs=conference_policy.invited_members(viewer).filter(is_area_chair=True).count(),
        hidden=len(conference_policy.hidden_identifiers(viewer)),
    )


@require_safe
@right_required(Right.MATCH_REFEREES)
def preview(request: HttpRequest, viewer: Member, proposal: UUID) -> HttpResponse:
    found = _own(viewer, proposal)
    if found.state == Proposal.State.WORKING:
        return show(request, viewer, "scoring/proposal.html", proposal=found)
    summary, pairs = proposed.summary(viewer, found), proposed.pairs(viewer, found)
    search, people = (
        search_of(request, viewer),
        PeopleSearch(viewer, request.GET.get("referee", "")),
    )
    pairs = people.among(search.among(pairs, "document"), "referee")
    return show(
        request,
        viewer,
        "scoring/proposal.html",
        proposal=found,
        search=search,
        summary=summary,
        unfilled=summary.get("unfilled", [])[:ADVICE_SHOWN],
        charts={name: proposed.chart(summary, name, found.holder) for name in proposed.CHARTS},
        page=(page := paged(request, pairs)),
        pairs=proposed.explained(viewer, page),
        **latest_of(viewer, *proposals.KINDS_OF_OPERATION),
    )


@require_POST
@right_required(Right.MATCH_REFEREES)
def act(request: HttpRequest, viewer: Member, proposal: UUID) -> HttpResponse:
    found, action = _own(viewer, proposal), request.POST.get("action", "")
    with refusal_as_message(request):
        if action in proposals.LONG_ACTIONS:
            afterwards = own_address(request.POST.get("next", ""), viewer)
            return follow(request, proposals.start_acting(viewer, found, action), afterwards)
        if action in proposals.ACTIONS:
            messages.success(request, proposals.ACTIONS[action](viewer, found))
        elif (form := PairForm(request.POST)).is_valid():
            proposals.edit(viewer, found, **form.cleaned_data, keep=action == "keep")
        else:
            raise first_error(form)
    return back(request, viewer)


@require_safe
@right_required(Right.MATCH_REFEREES)
def download(request: HttpRequest, viewer: Member, proposal: UUID) -> HttpResponse:
    found = _own(viewer, proposal)
    with refusal_as_message(request):
        file = request.FILES.getlist("referees")
        return pairs.download(viewer, found, request.GET.get("format", "csv"), *file[:1])
    return redirect(found)
