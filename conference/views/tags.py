"""The page on which chairs set tags up, and put a tag's papers in order."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from conference import policy
from conference.forms.lists import TagForm
from conference.models import Member, Tag
from conference.policy import Right
from conference.reads import tagging
from conference.services import tags
from conference.views.base import in_turn, posted, refusal_in, right_required, show

MOST_ORDERED = 200  # papers that can be put in order by hand, as an address holds them


@right_required(Right.FOLLOW_PROGRESS)
@in_turn
def tag_list(request: HttpRequest, viewer: Member, tag: UUID | None = None) -> HttpResponse:
    chosen = get_object_or_404(policy.visible_tags(viewer), pk=tag) if tag else None
    form = TagForm(posted(request), initial=vars(chosen or Tag()))
    with refusal_in(form):
        if chosen and "remove" in request.POST:
            tags.forget(viewer, chosen)
            messages.success(request, f"{chosen} is deleted.")
            return redirect("tags", viewer.conference.slug)
        if form.is_valid():
            messages.success(request, f"{tags.save(viewer, chosen, **form.cleaned_data)} is saved.")
            return redirect("tags", viewer.conference.slug)
    return show(
        request,
        viewer,
        "conference/tags.html",
        tags=tagging.with_counts(viewer),
        chosen=chosen,
        form=form,
        papers=tagging.papers_of(viewer, chosen)[: MOST_ORDERED + 1] if chosen else [],
        most=MOST_ORDERED,
    )
