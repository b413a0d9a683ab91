"""The decision desk and the committee meeting."""

from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.http import HttpResponse
from django.shortcuts import redirect

from conference import policy
from conference.views.base import PAGE_SIZE, document_or_404
from fairchair.core.explanation import explain
from fairchair.core.lists import SHORTLISTS, members_of
from scoring.reads import listing
from scoring.views.base import Screen, analysis_page
from scoring.views.papers import standing_of

# Each band's list, and how many of its papers nearest the cut the overview shows.
BANDS = {"safe_accept": 5, "borderline": PAGE_SIZE, "safe_reject": 5}


@analysis_page
def desk(screen: Screen) -> HttpResponse:
    ranking, context = screen.ranking, screen.filters()
    if not len(ranking.board.score):
        return screen.show("scoring/no_scores.html")
    if context["filters"].narrow or ranking.options.accept is None:
        context |= screen.page(screen.selection())
        sections = [{"rows": _explained(screen, context["rows"])}]
    else:
        sections = [_band(screen, name, most) for name, most in BANDS.items()]
    above = ranking.order[ranking.above_cut[ranking.order]]
    return screen.show(
        "scoring/desk.html",
        **context,
        sections=sections,
        last_above=int(above[-1]) if len(above) and not context["filters"].sort else None,
    )


def _band(screen: Screen, name: str, most: int) -> dict[str, Any]:
    order = screen.ranking.order
    members = order[members_of(screen.ranking, name)[order]]
    cut = int(screen.ranking.above_cut[members].sum())
    start = max(0, min(cut - most // 2, len(members) - most))
    rows = _explained(screen, screen.rows(members[start : start + most]))
    return {"name": name, "label": SHORTLISTS[name].label, "size": len(members), "rows": rows}


def _explained(screen: Screen, rows: list[listing.Row]) -> list[tuple[listing.Row, Any]]:
    return list(zip(rows, explain(screen.ranking, [row.position for row in rows]), strict=True))


@analysis_page
def meeting(screen: Screen) -> HttpResponse:
    viewer, ranking, asked = screen.viewer, screen.ranking, screen.request.GET
    filters = listing.Filters.of(asked)
    if not filters.narrow and ranking.options.accept is not None:
        filters = listing.Filters(list="borderline", sort=filters.sort)
    agenda = [
        ranking.board.documents[i]
        for i in listing.select(viewer, ranking, filters, screen.search).tolist()
    ]
    context = screen.filters() | {"filters": filters, "length": len(agenda)}
    name = asked.get("paper", "")
    if name not in ranking.board.index_of:
        if not agenda:
            return screen.show("scoring/meeting.html", **context)
        # With the paper in its address, the page cannot move on by itself when a score arrives.
        return redirect(f"{screen.request.path}?{urlencode(asked.dict() | {'paper': agenda[0]})}")

    before, after = _neighbours(screen, agenda, name)
    conflicts = policy.visible_conflicts(viewer).select_related("member")
    paper = document_or_404(viewer, name)
    return screen.show(
        "scoring/meeting.html",
        **context | standing_of(viewer, paper, ranking),
        paper=paper,
        number=agenda.index(name) + 1 if name in agenda else None,
        before=before,
        after=after,
        leaving=conflicts.filter(document=paper),
        leaving_next=conflicts.filter(document__identifier=after or ""),
    )


def _neighbours(screen: Screen, agenda: list[str], name: str) -> tuple[str | None, str | None]:
    """Return the papers before and after this one on the agenda.

    A paper that a decision has just taken off the agenda still leads on from its place.
    """
    if name not in agenda:
        place, index_of = np.argsort(screen.ranking.order), screen.ranking.board.index_of
        agenda = sorted([*agenda, name], key=lambda each: place[index_of[each]])
    padded = [None, *agenda, None]
    at = padded.index(name)
    return padded[at - 1], padded[at + 1]
