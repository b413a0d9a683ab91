"""Decorators and helpers that the pages share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from conference import policy
from conference.models import Conference, Document, Member, User
from conference.policy import Right
from conference.reads.paging import pageable
from conference.reads.paper_list import PaperList
from conference.reads.search import PeopleSearch, Search
from conference.reads.search.evaluation import Searching
from conference.rules import nouns
from conference.services.locks import after_operations, lock
from fairchair.core.errors import InputError

View = Callable[..., HttpResponseBase]
S = TypeVar("S", bound=Searching)
PAGE_SIZE = 50


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def member_required(view: View) -> View:
    """Call a view with the user's Member instead of the conference's slug. Outsiders get 404."""

    @login_required
    @wraps(view)
    def with_viewer(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        viewer = policy.membership(user_of(request), slug)
        return view(request, viewer, **arguments)

    return with_viewer


def right_required(right: Right) -> Callable[[View], View]:
    """Call a view as `member_required` does, for a member who has this right."""

    def decorate(view: View) -> View:
        @member_required
        @wraps(view)
        def checked(request: HttpRequest, viewer: Member, **arguments: Any) -> HttpResponseBase:
            policy.require(viewer, right)
            if request.method == "POST":
                viewer = after_operations(viewer)
            return view(request, viewer, **arguments)

        return checked

    return decorate


def in_turn(view: View) -> View:
    """Hold the conference's lock through a POST, so that its form is checked against what is so."""

    @wraps(view)
    def locked(request: HttpRequest, viewer: Member, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, viewer, **arguments)
        after_operations(viewer)
        with transaction.atomic():
            return view(request, lock(viewer), **arguments)

    return locked


def document_or_404(viewer: Member, identifier: str) -> Document:
    return get_object_or_404(policy.visible_documents(viewer), identifier=identifier)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def show(request: HttpRequest, viewer: Member, template: str, **context: Any) -> HttpResponse:
    """Render a page of a conference."""
    around = {
        "viewer": viewer,
        "can": policy.Rights(viewer),
        "has_reviews": viewer.is_referee
        or viewer.conference.open_reviewing
        or policy.own_reviews(viewer).exists(),
    }
    return render_in(request, viewer.conference, template, around | context)


def render_in(
    request: HttpRequest, conference: Conference, template: str, context: dict[str, Any]
) -> HttpResponse:
    """Render a page in a conference's own words."""
    with nouns.in_the_words_of(conference):
        return render(request, template, {"conference": conference} | context)


def search_of(request: HttpRequest, viewer: Member) -> Search:
    return _selection(request, viewer, Search)


def people_of(request: HttpRequest, viewer: Member) -> PeopleSearch:
    return _selection(request, viewer, PeopleSearch)


def _selection(request: HttpRequest, viewer: Member, kind: type[S]) -> S:
    """Return what the address selects: the rows that were ticked, or else what `q` finds."""
    asked = request.GET
    ticked = asked.getlist(kind.ticks) if asked.get("among") == "ticked" else None
    return kind(viewer, asked.get("q", ""), ticked)


def paper_list_of(request: HttpRequest, viewer: Member) -> PaperList:
    show = request.GET.getlist("show") if "show" in request.GET else None
    return PaperList(search_of(request, viewer), show, request.GET.get("sort", ""))


def walk_from(request: HttpRequest, route: str, **more: str) -> str:
    """Return the query by which a paper's page knows the list that it is opened from."""
    query = request.GET.copy()
    query.pop("page", None)
    for name, value in {**more, "from": route}.items():
        query[name] = value
    return f"?{query.urlencode()}"


def paged(request: HttpRequest, items: Any, size: int = PAGE_SIZE) -> "Page[Any]":
    return Paginator(pageable(items), size).get_page(request.GET.get("page"))


def back(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Redirect to the page that sent a form."""
    return redirect(own_address(request.POST.get("next", ""), viewer))


def own_address(target: str, viewer: Member) -> str:
    """Return an address if it is on this site, and else the conference's own."""
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return target if is_ours else viewer.conference.get_absolute_url()


@contextmanager
def refusal_in(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal beside the field that caused it, and leave the block."""
    try:
        yield
    except InputError as error:
        form.add_error(error.option if error.option in form.fields else None, str(error))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
        vars(request)["is_refused"] = True  # so that the same form may be sent again


def first_error(form: BaseForm) -> InputError:
    """Return a form's first error as an InputError.

    For a small form that has no page of its own to show its errors on.
    """
    name, errors = next(iter(form.errors.items()))
    return InputError(f"{form.fields[name].label or name.capitalize()}: {errors[0]}")
