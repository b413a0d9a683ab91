from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from conference import policy
from conference.downloads import assignment
from conference.forms.committee import PairForm
from conference.models import Document, Member, PaperRole
from conference.policy import Right
from conference.reads import naming, progress
from conference.rules import separations
from conference.services import assignments, conflicts, discussion, documents
from conference.views.base import (
    back,
    member_required,
    paged,
    refusal_as_message,
    right_required,
    search_of,
    show,
)
from fairchair.core.errors import InputError
from fairchair.core.wording import listed


def _pair(request: HttpRequest) -> tuple[str, str]:
    form = PairForm(request.POST)
    if not form.is_valid():
        raise InputError("Give a paper’s number or code.")
    return form.cleaned_data["document"], form.cleaned_data["referee"]


def warn_if_kept_apart(
    request: HttpRequest, viewer: Member, paper: Document, member: Member
) -> None:
    own = policy.visible_separations(viewer).filter(member=member)
    if separations.barred(own, policy.managed_documents(viewer).filter(pk=paper.pk)):
        messages.warning(request, f"You keep {member} apart from one of its authors.")


@require_POST
@right_required(Right.FIND_REFEREES)
def assign(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        paper, name = _pair(request)
        referee = naming.askable(viewer, name)
        document = documents.named(viewer, paper)
        assignments.assign(viewer, document, referee, seen=request.POST.get("seen"))
        although = ", although it is decided" if document.is_settled else ""
        messages.success(request, f"{referee} is assigned to paper {paper}{although}.")
        warn_if_kept_apart(request, viewer, document, referee)
    return back(request, viewer)


@require_POST
@right_required(Right.FIND_REFEREES)
def unassign(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    found = get_object_or_404(policy.overseen_reviews(viewer), pk=review)
    with refusal_as_message(request):
        assignments.unassign(viewer, found)
        messages.success(request, f"{found.referee} is off paper {found.document}.")
    return back(request, viewer)


@require_POST
@member_required
def declare_conflict(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        paper, name = _pair(request)
        member = naming.named(viewer, name) if "referee" in request.POST else viewer
        held = policy.managed_roles(viewer).filter(document__identifier=paper, member=member)
        ended = [PaperRole.name_of(role.kind) for role in held]
        conflicts.declare_conflict(viewer, paper, member)
        if member == viewer:
            messages.success(
                request, f"Your conflict is recorded. Paper {paper} is hidden from you."
            )
            if not policy.can(viewer, Right.OVERSEE_CONFLICTS):
                return redirect("papers", viewer.conference.slug)
            messages.warning(request, "Now name someone to handle it in your place.")
            return redirect("progress", viewer.conference.slug)
        messages.success(request, f"Paper {paper} is now hidden from {member}.")
        if ended:
            messages.warning(request, f"They were its {listed(ended)}. Name someone else.")
    return back(request, viewer)


@require_POST
@right_required(Right.ASSIGN)
def lift_conflict(request: HttpRequest, viewer: Member, conflict: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_conflicts(viewer), pk=conflict)
    with refusal_as_message(request):
        conflicts.lift_conflict(viewer, found)
        messages.success(
            request, f"The conflict of {found.member} with paper {found.document} is lifted."
        )
    return back(request, viewer)


@require_POST
@right_required(Right.OVERSEE_CONFLICTS)
def name_handler(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        paper, name = _pair(request)
        handler = naming.on_committee(viewer, name) if name else None
        conflicts.name_handler(viewer, paper, handler)
        messages.success(request, f"{handler or 'Nobody'} now handles paper {paper}.")
    return back(request, viewer)


@require_POST
@right_required(Right.ASSIGN)
def assign_meta_review(request: HttpRequest, viewer: Member) -> HttpResponse:
    with refusal_as_message(request):
        paper, name = _pair(request)
        meta = discussion.assign_meta_review(viewer, documents.named(viewer, paper), name)
        messages.success(
            request, f"{meta.author or 'A chair'} writes the meta-review of paper {paper}."
        )
    return back(request, viewer)


@right_required(Right.MATCH_REFEREES)
def whole(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Show the present assignment, or with `format` send it for another system."""
    if form := request.GET.get("format"):
        with refusal_as_message(request):
            return assignment.whole(viewer, form, *request.FILES.getlist("referees")[:1])
        return redirect("assignment", viewer.conference.slug)
    search = search_of(request, viewer)
    page = paged(request, search.among(progress.standing_assignments(viewer), "document"))
    return show(request, viewer, "conference/assignment.html", page=page, search=search)
