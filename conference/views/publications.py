"""A referee's publications, and the chair's page of the affinities that come of them."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from conference import policy
from conference.forms.base import sent
from conference.forms.conferences import AffinityForm
from conference.forms.uploads import PublicationsForm
from conference.models import Member
from conference.policy import Right
from conference.reads import affinities as stored
from conference.services import affinities, conferences, publications
from conference.views.base import (
    in_turn,
    member_required,
    paged,
    people_of,
    posted,
    refusal_in,
    right_required,
    show,
)
from conference.views.operations import follow, latest_of
from fairchair.core.affinity import meaning
from fairchair.core.wording import counted


@member_required
def own(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = PublicationsForm(*sent(request))
    if request.method == "POST" and "clear" in request.POST:
        messages.success(request, f"{counted(publications.remove(viewer), 'publication')} removed.")
        return redirect(request.path)
    if form.is_valid():
        with refusal_in(form):
            added = publications.add(viewer, form.given())
            messages.success(request, str(added))
            for note in added.notes:
                messages.warning(request, note)
            return redirect(request.path)
    listed = policy.own_publications(viewer)
    return show(request, viewer, "conference/publications.html", form=form, publications=listed)


@require_POST
@member_required
def remove(request: HttpRequest, viewer: Member, publication: UUID) -> HttpResponse:
    found = get_object_or_404(policy.own_publications(viewer), pk=publication)
    publications.remove(viewer, found)
    messages.success(request, f"“{found}” is removed.")
    return redirect("publications", viewer.conference.slug)


@right_required(Right.MATCH_REFEREES)
@in_turn
def overview(request: HttpRequest, viewer: Member) -> HttpResponse:
    form = AffinityForm(posted(request), initial=vars(viewer.conference))
    if form.is_valid():
        with refusal_in(form):
            conferences.update(viewer, **form.cleaned_data)
            return follow(request, affinities.start(viewer), request.path)
    members, search = stored.coverage(viewer), people_of(request, viewer)
    return show(
        request,
        viewer,
        "conference/affinity.html",
        form=form,
        search=search,
        page=paged(request, search.among(members).order_by("published", "identifier")),
        counts=stored.counts(viewer),
        how_to_install="" if meaning.is_installed() else meaning.HOW_TO_INSTALL,
        **latest_of(viewer, affinities.Matching.kind),
    )
