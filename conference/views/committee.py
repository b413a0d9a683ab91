from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from conference import policy
from conference.forms.committee import InvitationForm, MemberForm
from conference.models import Member
from conference.policy import Right
from conference.reads import areas, naming, queries
from conference.rules.rounds import Quotas
from conference.services import access, invitations, mail, members
from conference.services.invitations import Invited
from conference.views.base import (
    in_turn,
    paged,
    people_of,
    posted,
    refusal_as_message,
    refusal_in,
    right_required,
    show,
    user_of,
)
from conference.views.operations import follow
from fairchair.core.wording import listed


@right_required(Right.MANAGE_COMMITTEE)
def committee(request: HttpRequest, viewer: Member) -> HttpResponse:
    earlier = policy.chaired_by(user_of(request)).exclude(conference=viewer.conference)
    again = next((e for e in earlier if e.conference.slug == request.GET.get("again")), None)
    form = InvitationForm(
        posted(request), initial={"people": again and queries.committee_list(again)}
    )
    if form.is_valid():
        with refusal_in(form):
            people, is_chair = form.cleaned_data["people"], form.cleaned_data["is_chair"]
            here = reverse("committee", args=[viewer.conference.slug])
            if mail.can_send():
                return follow(request, invitations.start(viewer, people, is_chair=is_chair), here)
            invited = invitations.invite(viewer, people, is_chair=is_chair)
            if any(each.path for each in invited):
                return show_links(request, viewer, invited)
            messages.success(request, "They have all joined already.")
            return redirect(here)
    search, sort = people_of(request, viewer), request.GET.get("sort", "")
    found = queries.with_load(viewer, search.among(search.listed)).select_related("user")
    page = paged(request, queries.members_by(viewer, found, sort))
    context = {"form": form, "page": page, "search": search, "default_sort": "access"}
    context |= {"earlier": [each.conference for each in earlier], "again": again}
    context["extra_load"] = Quotas(viewer.conference).extra
    return show(request, viewer, "conference/committee.html", **context)


def show_links(request: HttpRequest, viewer: Member, invited: list[Invited]) -> HttpResponse:
    links = [(each.member, request.build_absolute_uri(each.path)) for each in invited if each.path]
    return show(request, viewer, "conference/invitation.html", links=links)


@right_required(Right.MANAGE_COMMITTEE)
@in_turn
def member_page(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    form = MemberForm(posted(request), found)
    if form.is_valid():
        with refusal_in(form):
            members.update(viewer, found, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect(viewer.conference if found == viewer else request.path)
    reviews = policy.visible_assignments(viewer).filter(referee=found).select_related("document")
    return show(
        request,
        viewer,
        "conference/member.html",
        member=found,
        form=form,
        roles=areas.roles_of(viewer, found),
        aliases=naming.other_names(viewer, found),
        link=policy.invitation_links(viewer, found).first(),
        page=paged(request, reviews.order_by("document__sort_key")),
        conflicts=policy.visible_conflicts(viewer).filter(member=found).select_related("document"),
    )


@require_POST
@right_required(Right.MANAGE_COMMITTEE)
def invite(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    with refusal_as_message(request):
        return show_links(request, viewer, [Invited(found, access.invitation_link(viewer, found))])
    return redirect("member", viewer.conference.slug, member)


@require_POST
@right_required(Right.MANAGE_COMMITTEE)
def revoke_link(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    access.revoke_link(viewer, found)
    messages.success(request, f"The link for {found} no longer works.")
    return redirect("member", viewer.conference.slug, member)


@require_POST
@right_required(Right.MANAGE_COMMITTEE)
def remove(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    with refusal_as_message(request):
        ended = [str(held) for held in areas.roles_of(viewer, found)]
        members.remove(viewer, found)
        messages.success(request, f"{found} no longer has access. Their submitted reviews stay.")
        if ended:
            messages.warning(request, f"They were {listed(ended)}. Name others.")
        if found == viewer:
            return redirect("home")
    return redirect("committee", viewer.conference.slug)
