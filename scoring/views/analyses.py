"""Pages that look at a ranking from one side: referees, methods, decisions, the next reviews."""

from typing import Any

import numpy as np
from django.http import HttpResponse
from django.http.response import HttpResponseBase

from conference import policy
from conference.downloads.responses import csv_download
from conference.policy import Right
from conference.views.base import paged
from fairchair.core import evaluation, planning
from fairchair.core.arrays import Floats
from fairchair.core.errors import InputError
from fairchair.core.ranking import FEWEST_SHARED_FOR_A_LABEL, Ranking
from fairchair.formats import results
from scoring.charts import named, outlook, scatter
from scoring.forms.rankings import PlanForm
from scoring.policy import published_leniency
from scoring.reads import plans
from scoring.rules.labels import ORDER_NAMES
from scoring.services import runs
from scoring.views.base import Screen, analysis_page, ranking_page

MOVERS = 12
USUAL_BUDGET_SHARE = 0.25  # of the number of papers


def _wants_csv(screen: Screen) -> bool:
    return screen.request.GET.get("format") == "csv"


def _titles(screen: Screen, rows: Any) -> list[tuple[Any, str]]:
    """Pair rows that name a document with its title."""
    documents = policy.visible_documents(screen.viewer)
    names = [row.document for row in rows]
    titles = dict(documents.filter(identifier__in=names).values_list("identifier", "title"))
    return [(row, titles.get(row.document, "")) for row in rows]


@analysis_page
def referees(screen: Screen) -> HttpResponseBase:
    ranking, asked = screen.ranking, screen.request.GET
    board, members = ranking.board, policy.visible_members(screen.viewer)
    sort = asked.get("sort") or "offset"
    key = _referee_keys(ranking).get(sort.removeprefix("-"), ranking.calibration.offset)
    order = np.argsort(np.round(-key if sort.startswith("-") else key, 9), kind="stable")
    if search := asked.get("q", "").replace("\0", "").strip().casefold():
        by_name = set(members.filter(name__icontains=search).values_list("identifier", flat=True))
        matches = np.array([search in r.casefold() or r in by_name for r in board.referees], bool)
        order = order[matches[order]]
    if _wants_csv(screen):
        return csv_download("referees.csv", *results.referee_table(ranking.referee_rows(order)))
    page = paged(screen.request, order.tolist())
    rows = ranking.referee_rows(np.array(page.object_list, np.int64))
    known = {m.identifier: m for m in members.filter(identifier__in=[r.referee for r in rows])}
    return screen.show(
        "scoring/referees.html",
        page=page,
        rows=[(row, known.get(row.referee)) for row in rows],
        reach=max((abs(end) for row in rows for end in row.offset_interval), default=1),
        harsh=int((ranking.tendencies < 0).sum()),
        kind=int((ranking.tendencies > 0).sum()),
        fewest=FEWEST_SHARED_FOR_A_LABEL,
        default_sort="offset",
        published=published_leniency(screen.viewer).only("at").first()
        if policy.can(screen.viewer, Right.PUBLISH_LENIENCY)
        else None,
    )


def _referee_keys(ranking: Ranking) -> dict[str, Floats]:
    return {
        "referee": np.arange(len(ranking.board.referees), dtype=float),
        "reviews": -ranking.board.graph.referee_reviews.astype(float),
        "leniency": ranking.columns.leniency,
    }


@ranking_page
def compare(screen: Screen) -> HttpResponse:
    ranking = screen.ranking
    across, up = named.axes(ranking, screen.request.GET)
    first, second = ranking.ranks_by(across), ranking.ranks_by(up)
    gap, accept = np.abs(first - second), ranking.options.accept or 0
    movers = [index for index in np.argsort(-gap, kind="stable")[:MOVERS] if gap[index]]
    return screen.show(
        "scoring/compare.html",
        across=across,
        up=up,
        orders=ORDER_NAMES,
        chart=scatter.draw(ranking, across, up),
        differing=int(((first <= accept) != (second <= accept)).sum()),
        typical_gap=float(gap.sum() / max(ranking.ranked, 1)),
        movers=[(row, first[row.position], second[row.position]) for row in screen.rows(movers)],
    )


@analysis_page
def against_decisions(screen: Screen) -> HttpResponseBase:
    decisions = dict(policy.ranked_documents(screen.viewer).values_list("identifier", "decision"))
    try:
        found = evaluation.compare(screen.ranking, decisions)
    except InputError:
        return screen.show("scoring/evaluation.html")
    if _wants_csv(screen):
        return csv_download("departures.csv", *results.departure_table(found))
    page = paged(screen.request, found.departures)
    return screen.show(
        "scoring/evaluation.html", evaluation=found, page=page, rows=_titles(screen, page)
    )


@analysis_page
def plan(screen: Screen) -> HttpResponseBase:
    ranking, asked = screen.ranking, screen.request.GET
    usual = max(1, round(USUAL_BUDGET_SHARE * int((~ranking.board.withdrawn).sum())))
    form = PlanForm({"budget": usual, "max_reviews": planning.DEFAULT_MAX_REVIEWS} | asked.dict())
    if ranking.options.accept is None or not form.is_valid():
        return screen.show("scoring/plan.html", form=form)
    found = plans.plan_for(screen.viewer, screen.lookup.spec.scope, ranking, **form.cleaned_data)
    if _wants_csv(screen):
        return csv_download("plan.csv", *results.plan_table(found))
    page = paged(screen.request, found.documents)
    return screen.show(
        "scoring/plan.html",
        form=form,
        plan=found,
        chart=outlook.draw(found) if len(found.outlook) > 1 else "",
        page=page,
        rows=_titles(screen, page),
    )


@analysis_page
def movement(screen: Screen) -> HttpResponse:
    since, shifts = runs.movement(screen.viewer, screen.lookup.spec)
    revised = [s for s in shifts or () if s.scores_before != s.scores_after]
    crossing = [s for s in shifts or () if s.side_before != s.side_after]
    page = paged(screen.request, shifts or [])
    return screen.show(
        "scoring/movement.html",
        since=since,
        is_ready=shifts is not None,
        page=page,
        rows=_titles(screen, page),
        revised=len(revised),
        crossing=len(crossing),
        responses=policy.managed_submissions(screen.viewer).exclude(response="").count(),
    )
