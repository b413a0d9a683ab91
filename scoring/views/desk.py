"""The decision desk and the committee meeting."""

from dataclasses import replace
from itertools import pairwise
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect

from conference import policy
from conference.models import Conference, DecisionKind
from conference.rules import decision_kinds
from conference.rules.query_language import parts_of
from conference.views.base import PAGE_SIZE, document_or_404, walk_from
from fairchair.core.explanation import explain
from scoring.reads import listing, plans
from scoring.views.base import Screen, analysis_page
from scoring.views.papers import standing_of

# How many papers of each of its lists the overview shows, nearest the cut.
SHOWN = {"rest_above": 5, "agenda": PAGE_SIZE, "rest_below": 5}


@analysis_page
def desk(screen: Screen) -> HttpResponse:
    ranking, context = screen.ranking, screen.filters()
    if not len(ranking.board.score):
        return screen.show("scoring/no_scores.html")
    if context["filters"].narrow or ranking.options.accept is None:
        context |= screen.page(screen.selection())
        sections = [{"rows": _explained(screen, context["rows"]), "walk": context["walk"]}]
    else:
        sections = [_section(screen, name, most) for name, most in SHOWN.items()]
    shown = [row.position for section in sections for row, *_ in section["rows"]]
    # The line goes before the first paper below the cut that follows one above it.
    crossing = (a for a, b in pairwise(shown) if ranking.above_cut[a] and not ranking.above_cut[b])
    return screen.show(
        "scoring/desk.html",
        **context,
        sections=sections,
        agenda=screen.agenda,
        rest=plans.at_the_cut_of(screen.lookup.spec.scope, ranking),
        has_places=not decision_kinds.has_a_plain_accept(screen.viewer.conference),
        discuss=context["filters"].discuss or screen.viewer.conference.discuss,
        last_above=None if context["filters"].sort else next(crossing, None),
    )


def _section(screen: Screen, name: str, most: int) -> dict[str, Any]:
    order, (part, label) = screen.ranking.order, listing.OF_THE_AGENDA[name]
    members = order[getattr(screen.agenda, part).members[order]]
    cut = int(screen.ranking.above_cut[members].sum())
    start = max(0, min(cut - most // 2, len(members) - most))
    return {
        "name": name,
        "label": label,
        "size": len(members),
        "rows": _explained(screen, screen.rows(members[start : start + most])),
        "walk": walk_from(screen.request, "desk", list=name),
    }


def _explained(screen: Screen, rows: list[listing.Row]) -> list[tuple[listing.Row, Any, Any]]:
    """Give each row the reason for its place, and any cuts that are drawn above it."""
    positions = [row.position for row in rows]
    why, lines = explain(screen.ranking, positions), map(screen.cut_lines.get, positions)
    return list(zip(rows, why, lines, strict=True))


def agenda_of(screen: Screen) -> tuple[listing.Filters, list[str]]:
    """Return the list that a meeting goes through, and its papers in order."""
    viewer, ranking, asked = screen.viewer, screen.ranking, screen.request.GET
    filters = listing.Filters.of(asked)
    if not filters.narrow and ranking.options.accept is not None:
        filters = replace(filters, list="agenda")
    tags = [part for part in parts_of(filters.q) if part.startswith("#")]
    filters = replace(filters, sort=filters.sort or "".join(tags[:1]))  # in the order that it holds
    agenda = [
        ranking.board.documents[i]
        for i in listing.select(viewer, ranking, filters, screen.search).tolist()
    ]
    return filters, agenda


@analysis_page
def meeting(screen: Screen) -> HttpResponse:
    viewer, ranking, asked = screen.viewer, screen.ranking, screen.request.GET
    filters, agenda = agenda_of(screen)
    context = screen.filters() | {
        "filters": replace(filters, sort=asked.get("sort", "")),
        "walk": "",
        "length": len(agenda),
    }
    name = asked.get("paper", "")
    if name not in ranking.board.index_of:
        if not agenda:
            return screen.show("scoring/meeting.html", **context)
        # With the paper in its address, the page cannot move on by itself when a score arrives.
        return redirect(f"{screen.request.path}?{urlencode(asked.dict() | {'paper': agenda[0]})}")

    paper = document_or_404(viewer, name)
    before, after, number, _ = listing.position_of(viewer, ranking, filters, name, screen.search)
    conflicts = policy.visible_conflicts(viewer).select_related("member")
    return screen.show(
        "scoring/meeting.html",
        **context | standing_of(viewer, paper, screen.lookup),
        paper=paper,
        buttons=buttons(viewer.conference),
        number=number,
        before=before,
        after=after,
        leaving=conflicts.filter(document=paper),
        leaving_next=conflicts.filter(document__identifier=after or ""),
    )


def buttons(conference: Conference) -> list[tuple[DecisionKind, str]]:
    """List the decisions on offer, each with its key on the keyboard: a named one has a digit."""
    kinds = [kind for kind in decision_kinds.kinds_of(conference) if not kind.retired]
    digits = iter("123456789")
    return [(k, k.key[0] if k.key in decision_kinds.USUAL else next(digits, "")) for k in kinds]
