"""The public list of accepted papers, and the page on which chairs set it up."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from conference import policy
from conference.forms.submissions import PublicListForm
from conference.models import Member
from conference.policy import Right
from conference.reads import programme
from conference.services import conferences
from conference.views.base import (
    in_turn,
    paged,
    posted,
    refusal_in,
    render_in,
    right_required,
    show,
)

LISTED_AT_ONCE = 200


@require_safe
def public(request: HttpRequest, slug: str) -> HttpResponse:
    conference = policy.with_a_public_list().filter(slug=slug).first()
    if conference is None:
        raise Http404
    page = paged(request, programme.submissions(conference), LISTED_AT_ONCE)
    context = {"page": page, "entries": programme.entries(conference, page)}
    return render_in(request, conference, "conference/authors/programme.html", context)


@right_required(Right.CONFIGURE)
@in_turn
def settings(request: HttpRequest, viewer: Member) -> HttpResponse:
    conference = viewer.conference
    form = PublicListForm(posted(request), conference)
    if form.is_valid():
        with refusal_in(form):
            conferences.update(viewer, **form.cleaned_data)
            messages.success(request, "The list is saved.")
            return redirect(request.path)
    page = paged(request, programme.submissions(conference, viewer), 10)
    context = {"form": form, "page": page, "entries": programme.entries(conference, page)}
    listed = policy.listed_submissions(conference, viewer).values("document")
    context["missing"] = policy.managed_documents(viewer).accepted().exclude(pk__in=listed).count()
    return show(request, viewer, "conference/programme_settings.html", **context)
