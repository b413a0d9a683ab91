"""The pages that change many papers or members at once, and undo that."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.forms.edits import FORMS
from conference.models import Edit, Member
from conference.policy import Right
from conference.services import edits
from conference.views.base import (
    back,
    first_error,
    own_address,
    paged,
    paper_list_of,
    people_of,
    refusal_as_message,
    right_required,
    show,
)
from conference.views.operations import follow

MOST_SUGGESTIONS = 3000


@right_required(Right.TAG)
def make(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Ask what to do to a selection, preview it, and on a POST do it. The address holds it all."""
    asked, kind = request.GET, request.GET.get("kind", Edit.Kind.TAG)
    if kind not in FORMS:
        raise Http404
    aspect = edits.ASPECTS[kind]
    policy.require(viewer, aspect.right)
    is_of_people = aspect.target == "member"
    selection = people_of(request, viewer) if is_of_people else paper_list_of(request, viewer)
    form = FORMS[kind](asked if "preview" in asked else None, viewer.conference)
    usual = reverse("committee" if is_of_people else "papers", args=[viewer.conference.slug])
    afterwards = own_address(asked.get("next", usual), viewer)
    names, preview = [], None
    with refusal_as_message(request):
        names = selection.names()
        if request.method == "POST" and form.is_valid():
            seen = request.POST.get("seen", "").replace("\0", "") or "-"
            with refusal_as_message(request):
                return _done(request, viewer, form.wish(), names, seen, afterwards)
        if form.is_valid():
            preview = edits.preview_of(viewer, form.wish(), names)
    page = paged(request, sorted(preview.rows, key=lambda r: not r.obstacle) if preview else [])
    return show(
        request,
        viewer,
        "conference/edit.html",
        form=form,
        search=getattr(selection, "search", selection),
        count=len(names),
        preview=preview,
        page=page,
        lines=preview.lines(page) if preview else [],
        afterwards=afterwards,
        tags=policy.visible_tags(viewer),
        members=policy.invited_members(viewer).values_list("identifier", "name")[:MOST_SUGGESTIONS],
    )


def _done(
    request: HttpRequest, viewer: Member, wish: edits.Wish, names: list[str], seen: str, then: str
) -> HttpResponse:
    operation = edits.start(viewer, wish, names, seen)
    made = operation.outcome.get("edit")
    undo = reverse("undo-edit", args=[viewer.conference.slug, made]) if made else ""
    return follow(request, operation, then, undo)


@require_POST
@right_required(Right.TAG)
def tag_one(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Put a tag on one paper, or take it off. That needs no preview, as it is as quickly undone."""
    with refusal_as_message(request):
        if not (form := FORMS[Edit.Kind.TAG](request.POST, viewer.conference)).is_valid():
            raise first_error(form)
        name = request.POST.get("document", "").replace("\0", "")
        afterwards = own_address(request.POST.get("next", ""), viewer)
        return _done(request, viewer, form.wish(), [name], "", afterwards)
    return back(request, viewer)


@require_safe
@right_required(Right.TAG)
def past(request: HttpRequest, viewer: Member) -> HttpResponse:
    page = paged(
        request, policy.visible_edits(viewer).select_related("actor", "tag", "referee"), 20
    )
    return show(
        request, viewer, "conference/edits.html", page=page, edits=edits.described(viewer, page)
    )


@require_POST
@right_required(Right.TAG)
def undo(request: HttpRequest, viewer: Member, edit: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_edits(viewer), pk=edit)
    afterwards = own_address(request.POST.get("next", ""), viewer)
    return follow(request, edits.start_undoing(viewer, found), afterwards)
