from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.models import Member
from conference.policy import Right
from conference.reads import coverage, progress, rounds
from conference.reads.overview import Overview
from conference.services import mail, subreviews
from conference.views.base import (
    PAGE_SIZE,
    back,
    paged,
    refusal_as_message,
    right_required,
    show,
)
from conference.views.committee import show_links
from fairchair.core.wording import listed


@require_safe
@right_required(Right.FOLLOW_PROGRESS)
def what_is_next(request: HttpRequest, viewer: Member) -> HttpResponse:
    found = Overview(viewer)
    tasks = [
        (phase, [(task, task.address_in(viewer.conference)) for task in phase.tasks])
        for phase in found.phases
        if phase.tasks
    ]
    own = policy.own_reviews(viewer).due().count()
    return show(request, viewer, "conference/overview.html", overview=found, tasks=tasks, own=own)


@require_safe
@right_required(Right.FOLLOW_PROGRESS)
def overview(request: HttpRequest, viewer: Member) -> HttpResponse:
    debts = progress.debts(viewer)
    names_handlers = policy.can(viewer, Right.OVERSEE_CONFLICTS)
    short, of_referees = (
        paged(request, progress.short_of_reviews(viewer)),
        "referees" in request.GET,
    )
    page = paged(request, debts) if of_referees else short
    return show(
        request,
        viewer,
        "conference/progress.html",
        debts=progress.with_members(viewer, page if of_referees else debts[:PAGE_SIZE]),
        round=rounds.latest(viewer),
        deadline=rounds.deadline_now(viewer),
        owing=len(debts),
        of_referees=of_referees,
        short=short,
        papers=[] if of_referees else progress.with_titles(viewer, short),
        submitted=policy.managed_reviews(viewer).submitted().count(),
        due=sum(debt.due for debt in debts),
        late=sum(debt.late for debt in debts),
        page=page,
        **_coverage(viewer) if viewer.conference.open_reviewing else {},
        unreached=_unreached(viewer),
        requests=progress.subreviewer_requests(viewer) if any(d.requests for d in debts) else [],
        lifted=progress.own_conflicts_lifted(viewer),
        needing=policy.in_need_of_a_handler(viewer).select_related("handler")
        if names_handlers
        else [],
    )


def _coverage(viewer: Member) -> dict[str, Any]:
    counts = coverage.of(viewer)
    return {
        "coverage": counts,
        "size": sum(counts),
        "scorers": coverage.by_referee(viewer)[:PAGE_SIZE],
    }


def _unreached(viewer: Member) -> str:
    if not policy.can(viewer, Right.SEND_MAIL):
        return ""
    addresses = progress.unreached(viewer).order_by("address").values_list("address", flat=True)
    return listed(list(addresses.distinct()))


@require_POST
@right_required(Right.ASSIGN)
def answer_request(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    found = get_object_or_404(policy.managed_reviews(viewer), pk=review)
    with refusal_as_message(request):
        if "approve" not in request.POST:
            subreviews.refuse(viewer, found, request.POST.get("seen"))
        elif (invited := subreviews.approve(viewer, found, request.POST.get("seen"))).path:
            return show_links(request, viewer, [invited])
        else:
            messages.success(request, f"Paper {found.document} has passed to {invited.member}.")
            if not (invited.member.has_accepted or mail.can_send()):
                messages.warning(request, "Ask a chair of the conference to send them their link.")
    return back(request, viewer)
