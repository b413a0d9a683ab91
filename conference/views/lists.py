"""The list of papers, the lists that people save, and the completion of a search."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.downloads.paper_list import list_download
from conference.forms.lists import SavedListForm
from conference.models import Member
from conference.policy import Right
from conference.reads.paper_list import PaperList
from conference.reads.search import PeopleSearch, Search, lists, teaching
from conference.rules import decision_kinds
from conference.services import saved_lists
from conference.views.base import (
    back,
    first_error,
    member_required,
    paged,
    paper_list_of,
    refusal_as_message,
    show,
    walk_from,
)
from conference.web.addresses import list_address
from fairchair.core.errors import InputError


@require_safe
@member_required
def papers(request: HttpRequest, viewer: Member) -> HttpResponseBase:
    found = paper_list_of(request, viewer)
    try:
        if request.GET.get("format") == "csv":
            return list_download(found)
        page = paged(request, found.ordered())
        rows = found.rows(page)
    except InputError as error:  # a column needs the ranking, and there is none yet
        found = PaperList(found.search)
        found.hints.append(str(error))
        rows = found.rows(page := paged(request, found.ordered()))
    return show(
        request,
        viewer,
        "conference/papers.html",
        papers=found,
        search=found.search,
        page=page,
        rows=rows,
        walk=walk_from(request, "papers"),
        default_sort="document",
        decisions=decision_kinds.offered(viewer.conference),
        has_files=policy.visible_documents(viewer).exclude(file=None).exists(),
        conflicts=policy.visible_conflicts(viewer).filter(member=viewer).select_related("document"),
        **_named_lists(request, viewer),
    )


def _named_lists(request: HttpRequest, viewer: Member) -> dict[str, Any]:
    conference = viewer.conference
    ready_made = [
        (each.label, list_address(conference, f"list:{name}", each.columns, each.sort))
        for name, each in lists.offered(viewer).items()
    ]
    saved = [
        (each, list_address(conference, each.query, each.columns, each.sort))
        for each in policy.visible_lists(viewer)
    ]
    asked = request.GET
    here = list_address(
        conference, asked.get("q", ""), asked.getlist("show"), asked.get("sort", "")
    )
    opened = next((each for each, address in saved if address == here), None)
    names = (str(name) for name, address in [*saved, *ready_made] if address == here)
    return {
        "ready_made": ready_made,
        "saved": saved,
        "list_name": next(names, ""),
        "removable": opened and policy.changeable_lists(viewer).filter(pk=opened.pk).first(),
    }


@require_POST
@member_required
def save(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Save the list that the address describes."""
    with refusal_as_message(request):
        if not (form := SavedListForm(request.POST)).is_valid():
            raise first_error(form)
        asked = {name: request.GET.get(name, "").replace("\0", "") for name in ("q", "sort")}
        columns = [name.replace("\0", "") for name in request.GET.getlist("show")]
        saved = saved_lists.save(
            viewer, **form.cleaned_data, query=asked["q"], sort=asked["sort"], columns=columns
        )
        whose = "The committee finds" if saved.is_shared else "You find"
        messages.success(request, f"“{saved}” is saved. {whose} it under Lists.")
    return back(request, viewer)


@require_POST
@member_required
def remove(request: HttpRequest, viewer: Member, saved_list: UUID) -> HttpResponse:
    saved = get_object_or_404(policy.changeable_lists(viewer), pk=saved_list)
    saved_lists.remove(viewer, saved)
    messages.success(request, f"“{saved}” is deleted. Its search is still here, to save again.")
    return redirect(list_address(viewer.conference, saved.query, saved.columns, saved.sort))


@require_safe
@member_required
def completions(request: HttpRequest, viewer: Member) -> JsonResponse:
    kind: Any = Search
    if request.GET.get("of") == "people":
        policy.require(viewer, Right.MANAGE_COMMITTEE)
        kind = PeopleSearch
    found = teaching.completions(viewer, kind, request.GET.get("q", "")[:200])
    return JsonResponse({"completions": [each._asdict() for each in found]})
