from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from conference import policy, queries
from conference.forms.committee import MemberForm
from conference.models import Member
from conference.services import access, members
from conference.views.base import (
    chair_required,
    paged,
    posted,
    refusal_as_message,
    refusal_in,
    show,
)


@chair_required
def committee(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = MemberForm(posted(request))
    if form.is_valid():
        with refusal_in(form):
            member = members.add(viewer, **form.cleaned_data)
            if not member.user_id:
                return _with_link(request, viewer, member)
            messages.success(request, f"{member} has an account, and is now on the committee.")
            return redirect("committee", viewer.conference.slug)
    found = queries.with_load(viewer, policy.visible_members(viewer), request.GET.get("q", ""))
    page = paged(request, found.order_by("-is_chair", "status", "identifier"))
    return show(request, viewer, "conference/committee.html", form=form, page=page)


@chair_required
def member_page(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    form = MemberForm(posted(request), initial=vars(found))
    form.fields["email"].required = False
    form.fields["email"].disabled = bool(found.user_id)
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
        page=paged(request, reviews.order_by("document__sort_key")),
        conflicts=policy.visible_conflicts(viewer).filter(member=found).select_related("document"),
    )


@require_POST
@chair_required
def invite(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    with refusal_as_message(request):
        return _with_link(request, viewer, found)
    return redirect("member", viewer.conference.slug, member)


def _with_link(request: HttpRequest, viewer: Member, member: Member) -> HttpResponse:
    link = request.build_absolute_uri(access.invitation_link(viewer, member))
    return show(request, viewer, "conference/invitation.html", member=member, link=link)


@require_POST
@chair_required
def remove(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_members(viewer), pk=member)
    with refusal_as_message(request):
        members.remove(viewer, found)
        messages.success(request, f"{found} no longer has access. Their submitted reviews stay.")
        if found == viewer:
            return redirect("home")
    return redirect("committee", viewer.conference.slug)
