"""One paper: its reviews, its place, and why."""

from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from conference import policy
from conference.forms.reviews import ReasonForm
from conference.models import Document, Member, PaperRole, Review
from conference.policy import Right
from conference.reads import areas, paper_answers, paper_list, queries, reading, tagging
from conference.reads.search import Search
from conference.rules import decision_kinds
from conference.rules.paper_fields import questions_of
from conference.rules.review_fields import fields_of
from conference.services import reviews
from conference.views.base import (
    PAGE_SIZE,
    document_or_404,
    member_required,
    paper_list_of,
    posted,
    refusal_in,
    right_required,
    show,
)
from conference.views.discussion import discussion_of
from fairchair.core.errors import InputError
from fairchair.core.explanation import explain, pivotal_reviews
from fairchair.core.opinion import Opinion
from fairchair.core.ranking import RankedReferee, Ranking
from scoring.charts import paper as charts
from scoring.reads import history, listing, specs
from scoring.services import runs
from scoring.views.base import Screen, own_cuts

MOST_SUGGESTIONS = 500
ENTRIES_SHOWN = 20  # of the log


class Line(NamedTuple):
    """A review as a row of Lauw's Table 3."""

    review: Review
    name: str  # or an alias, where it is withheld
    answers: list[reading.Answer]
    number: int | None = None  # in the charts; None unless the run has counted it
    referee: RankedReferee | None = None
    pivotal: bool = False


@require_safe
@member_required
def paper(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    found, context, ranking = document_or_404(viewer, document), {}, None
    with suppress(InputError):  # a paper's reviews stay readable whatever is wrong with the options
        if spec := specs.placing(viewer, found, request.GET):
            screen = Screen.of(request, viewer, spec)
            if screen.is_unchanged:
                return HttpResponse(status=204)
            context = screen.context
            if screen.lookup.run and document in screen.ranking.board.index_of:
                ranking = screen.ranking
    context |= standing_of(viewer, found, screen.lookup if ranking else None) | discussion_of(
        viewer, found
    )
    if context["manages"]:
        context |= _for_chairs(viewer, found)
    if policy.oversees(viewer, found):
        context |= _for_overseers(viewer, found, context["manages"])
    own = policy.own_reviews(viewer).filter(document=found).first()
    with suppress(InputError):
        context |= _in_its_list(request, viewer, found, ranking)
    tags = tagging.on_papers(viewer, [found.pk]).get(found.pk, [])
    return show(request, viewer, "scoring/paper.html", paper=found, own=own, tags=tags, **context)


@require_safe
@right_required(Right.ASSIGN)
def as_referee(request: HttpRequest, viewer: Member, member: UUID) -> HttpResponse:
    """Show a paper that the viewer manages as one of its referees has it.

    Their draft is theirs alone, and their ranking may rest on papers that the viewer cannot see.
    """
    name = request.GET.get("paper", "").replace("\0", "")
    found = get_object_or_404(policy.managed_documents(viewer), identifier=name)
    referee = get_object_or_404(policy.referees_to_preview(viewer, found), pk=member)
    theirs = standing_of(referee, found, None) | discussion_of(referee, found)
    tags = tagging.on_papers(referee, [found.pk]).get(found.pk, [])
    context = theirs | {"paper": found, "referee": referee, "tags": tags}
    return show(request, viewer, "scoring/as_referee.html", **context)


def _in_its_list(
    request: HttpRequest, viewer: Member, document: Document, ranking: Ranking | None
) -> dict[str, Any]:
    """Return where a paper stands in the list that it was opened from, and the way back."""
    route, query = request.GET.get("from"), request.GET.copy()
    if route == "papers":
        place = paper_list.position_of(paper_list_of(request, viewer), document)
    elif route in ("ranking", "desk") and ranking and not policy.placing_scope(viewer, document):
        filters = listing.Filters.of(query)
        search = Search(viewer, filters.q, ranking=ranking)
        place = listing.position_of(viewer, ranking, filters, document.identifier, search)
    else:
        return {}
    del query["from"]
    if place.number and place.number > PAGE_SIZE:
        query["page"] = str((place.number - 1) // PAGE_SIZE + 1)
    return {"place": place, "its_list": reverse(route, args=[viewer.conference.slug], query=query)}


def standing_of(viewer: Member, document: Document, lookup: runs.Lookup | None) -> dict[str, Any]:
    """Return the context of a paper's reviews and, given a run that has it, of its place."""
    readable = [Line(*each) for each in reading.of_a_paper(viewer, document)]
    # A handler or an area chair sees one place in a ranking whose referees are not theirs to know.
    sees_leniency = policy.can(viewer, Right.ANALYSE) and not policy.placing_scope(viewer, document)
    context: dict[str, Any] = {
        "lines": readable,
        "manages": policy.manages(viewer, document),
        "can_here": policy.Rights(viewer, document),
        "sees_leniency": sees_leniency,
    }
    if lookup is None:
        return context
    ranking = lookup.ranking
    position = ranking.board.index_of[document.identifier]
    row = ranking.document_rows(np.array([position]))[0]
    own_cut = own_cuts(viewer, lookup, [document]).get(document.identifier)
    context |= {"ranking": ranking, "row": row, "own_cut": own_cut}
    context["lines"] = _as_counted(readable, ranking, document, sees_leniency)
    if own_cut:  # so the ranking's one cut decides nothing
        context["lines"] = [line._replace(pivotal=False) for line in context["lines"]]
    if sees_leniency:
        context["explanation"] = explain(ranking, [position], with_the_cut=not own_cut)[0]
    if readable and row.reviews:
        context |= {
            "square": charts.square(ranking, position),
            "triangle": charts.triangle(ranking, position),
            "classes": Opinion(*row.opinion[:3]).classes,
            "projected": ranking.scores_by("opinion")[position],
        }
    return context


def _as_counted(
    lines: list[Line], ranking: Ranking, document: Document, sees_leniency: bool
) -> list[Line]:
    """Number the reviews as the charts do. Those that the run has not counted come last."""
    board = ranking.board
    own = board.graph.reviews_of(board.index_of[document.identifier])
    at = {board.referees[board.graph.referee[k]]: k for k in range(own.start, own.stop)}
    counted = [(at[name], line) for line in lines if (name := line.review.referee.identifier) in at]
    counted.sort(key=lambda pair: charts.best_first(board, pair[0]))
    referees = ranking.referee_rows(board.graph.referee[[k for k, _ in counted]])
    pivotal, numbered = pivotal_reviews(ranking), []
    for number, ((k, line), referee) in enumerate(zip(counted, referees, strict=True), start=1):
        line = line._replace(number=number)
        numbered.append(
            line._replace(referee=referee, pivotal=bool(pivotal[k])) if sees_leniency else line
        )
    return numbered + [line for line in lines if line.review.referee.identifier not in at]


def _for_overseers(viewer: Member, document: Document, manages: bool) -> dict[str, Any]:
    held = policy.visible_roles(viewer).filter(document=document).select_related("member")
    holders = {role.kind: role.member for role in held}
    this = policy.overseen_documents(viewer).filter(pk=document.pk)
    return {
        "roles": [(kind, label, holders.get(kind)) for kind, label in PaperRole.Kind.choices],
        "standing": None if manages else next(iter(areas.standings(viewer, this)), None),
    }


def _for_chairs(viewer: Member, document: Document) -> dict[str, Any]:
    assigned = (
        policy.visible_assignments(viewer).filter(document=document).select_related("referee")
    )
    revisions = policy.visible_revisions(viewer).filter(review__document=document)
    form = fields_of(viewer.conference)
    return {
        "pending": assigned.without_unasked_drafts()
        .exclude(state=Review.State.SUBMITTED)
        .order_by("referee__identifier"),
        "conflicts": policy.visible_conflicts(viewer)
        .filter(document=document)
        .select_related("member"),
        "members": policy.invited_members(viewer).values_list("identifier", "name")[
            :MOST_SUGGESTIONS
        ],
        "batches": history.described(viewer, history.batches(viewer, document), document),
        "awaited": set(assigned.due().values_list("pk", flat=True)),
        "revisions": [
            (each, reading.version(viewer, each.review, form, each.answers))
            for each in revisions.select_related("review__referee", "review__document")
        ],
        "submission": policy.managed_submissions(viewer).filter(document=document).first(),
        "versions": paper_answers.attach(
            policy.managed_versions(viewer)
            .filter(submission__document=document)
            .select_related("file"),
            questions_of(viewer.conference).values(),
        ),
        "previewable": policy.referees_to_preview(viewer, document),
        "choices": decision_kinds.offered(viewer.conference),
        "known_tags": policy.visible_tags(viewer),
        "log": queries.log(viewer).filter(document=document)[:ENTRIES_SHOWN]
        if policy.can(viewer, Right.FOLLOW_PROGRESS)
        else [],
    }


@right_required(Right.MODERATE_REVIEWS)
def leave_out(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    found = get_object_or_404(policy.managed_reviews(viewer).submitted(), pk=review)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with refusal_in(form):
            reviews.leave_out(viewer, found, form.cleaned_data["reason"])
            messages.success(request, f"The review by {found.referee} no longer counts.")
            return redirect(found.document)
    context: dict[str, Any] = {"review": found, "form": form}
    try:
        context["effect"] = runs.effect_of_leaving_out(viewer, found, request.GET)
    except InputError as error:
        context["error"] = error
    return show(request, viewer, "scoring/leave_out.html", **context)
