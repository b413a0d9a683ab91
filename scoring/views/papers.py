"""One paper: its reviews, its place, and why."""

from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from conference import policy, queries
from conference.forms.reviews import ReasonForm
from conference.models import Document, Member, Review
from conference.services import reviews
from conference.views.base import (
    chair_required,
    document_or_404,
    member_required,
    posted,
    refusal_in,
    show,
)
from fairchair.core.errors import InputError
from fairchair.core.explanation import explain, pivotal_reviews
from fairchair.core.opinion import Opinion
from fairchair.core.ranking import RankedReferee, Ranking
from scoring import history
from scoring.charts import paper as charts
from scoring.services import runs
from scoring.views.base import Screen

MOST_SUGGESTIONS = 500


class Line(NamedTuple):
    """A review as a row of Lauw's Table 3."""

    review: Review
    name: str  # empty where it is withheld
    number: int | None  # in the charts; None unless the run has counted it
    referee: RankedReferee | None
    pivotal: bool


@member_required
def paper(request: HttpRequest, viewer: Member, document: str) -> HttpResponse:
    found, context = document_or_404(viewer, document), {}
    ranking = None
    if policy.may_see_ranking(viewer):
        with suppress(
            InputError
        ):  # a paper's reviews stay readable whatever is wrong with the options
            screen = Screen.of(request, viewer)
            if screen.is_unchanged:
                return HttpResponse(status=204)
            context = screen.context
            if screen.answer.run and document in screen.ranking.board.index_of:
                ranking = screen.ranking
    context |= standing_of(viewer, found, ranking)
    if viewer.is_chair:
        context |= _for_chairs(viewer, found)
    own = policy.own_reviews(viewer).filter(document=found).first()
    return show(request, viewer, "scoring/paper.html", paper=found, own=own, **context)


def standing_of(viewer: Member, document: Document, ranking: Ranking | None) -> dict[str, Any]:
    readable = list(queries.reviews_of(viewer, document))
    context: dict[str, Any] = {"lines": _lines(viewer, readable, ranking, document)}
    if ranking is None:
        return context
    position = ranking.board.index_of[document.identifier]
    row = ranking.document_rows(np.array([position]))[0]
    context |= {"ranking": ranking, "row": row}
    if policy.may_see_leniency(viewer):
        context["explanation"] = explain(ranking, [position])[0]
    if readable and row.reviews:
        context |= {
            "square": charts.square(ranking, position),
            "triangle": charts.triangle(ranking, position),
            "classes": Opinion(*row.opinion[:3]).classes,
            "projected": ranking.scores_by("opinion")[position],
        }
    return context


def _lines(
    viewer: Member, readable: list[Review], ranking: Ranking | None, document: Document
) -> list[Line]:
    def name(review: Review) -> str:
        return str(review.referee) if policy.may_name_referee(viewer, review) else ""

    if ranking is None:
        return [Line(review, name(review), None, None, False) for review in readable]
    board = ranking.board
    own = board.graph.reviews_of(board.index_of[document.identifier])
    at = {board.referees[board.graph.referee[k]]: k for k in range(own.start, own.stop)}
    counted = [(at[r.referee.identifier], r) for r in readable if r.referee.identifier in at]
    counted.sort(key=lambda pair: charts.best_first(board, pair[0]))
    sees = policy.may_see_leniency(viewer)
    pivotal = pivotal_reviews(ranking)
    referees = ranking.referee_rows(board.graph.referee[[k for k, _ in counted]])
    lines = [
        Line(review, name(review), number, referee if sees else None, sees and bool(pivotal[k]))
        for number, ((k, review), referee) in enumerate(zip(counted, referees, strict=True), 1)
    ]
    rest = [review for review in readable if review.referee.identifier not in at]
    return lines + [Line(review, name(review), None, None, False) for review in rest]


def _for_chairs(viewer: Member, document: Document) -> dict[str, Any]:
    assigned = (
        policy.visible_assignments(viewer).filter(document=document).select_related("referee")
    )
    invited = policy.visible_members(viewer).exclude(status=Member.Status.LISTED)
    return {
        "pending": assigned.exclude(state=Review.State.SUBMITTED).order_by("referee__identifier"),
        "conflicts": policy.visible_conflicts(viewer)
        .filter(document=document)
        .select_related("member"),
        "members": invited[:MOST_SUGGESTIONS],
        "rounds": history.described(viewer, history.rounds(viewer, document), document),
        "choices": Document.DECISIONS,
    }


@chair_required
def leave_out(request: HttpRequest, viewer: Member, review: UUID) -> HttpResponse:
    found = get_object_or_404(policy.visible_reviews(viewer), pk=review)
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
