from uuid import UUID

import numpy as np
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from conference import policy
from conference.downloads.responses import attachment
from conference.models import Member
from conference.policy import Right
from conference.services import conferences, tracks
from conference.views.base import (
    PAGE_SIZE,
    back,
    paged,
    refusal_as_message,
    right_required,
    show,
)
from fairchair.core.arrays import Ints
from fairchair.core.errors import InputError
from fairchair.core.numbers import whole
from fairchair.core.ranking import Ranking
from scoring.charts import named, triangle
from scoring.downloads import exports
from scoring.models import Run
from scoring.reads import history, listing, specs
from scoring.services import allowance, runs
from scoring.views.base import Screen, analysis_page, ranking_page

REPORTED_AT_ONCE = 500


@ranking_page
def ranking(screen: Screen) -> HttpResponse:
    found, context = screen.ranking, screen.filters()
    if not len(found.board.score):
        return screen.show("scoring/no_scores.html")
    chosen = screen.selection()
    context |= screen.page(chosen)
    layout = runs.derived(screen.lookup.found, triangle.layout_of)
    by_rank = context["filters"].sort in ("", "rank")
    cut = _cut(found, chosen) if by_rank else None
    rules = _rules(found, chosen, cut) if by_rank else {}
    return screen.show(
        "scoring/ranking.html",
        **context,
        lines=[
            (
                row,
                layout.dots_of(row.position),
                rules.get(row.position),
                screen.cut_lines.get(row.position),
            )
            for row in context["rows"]
        ],
        chart=runs.derived(screen.lookup.found, triangle.draw),
        cut_page=None if cut is None else cut // PAGE_SIZE + 1,
    )


def _cut(found: Ranking, chosen: Ints) -> int | None:
    """Find where in a list the cut falls: before the first document without a sure place."""
    without = np.flatnonzero(~found.above_cut[chosen])
    if found.options.accept is None or not len(without):
        return None
    return int(without[0]) if without[0] or found.tied_at_cut[chosen[0]] else None


def _rules(found: Ranking, chosen: Ints, cut: int | None) -> dict[int, str]:
    """Return the lines to draw across the table, each by the document that it stands above."""
    rules = {}
    if cut is not None:
        tied = int(found.tied_at_cut[chosen].sum())
        rules[int(chosen[cut])] = "tie" if tied else "cut"
        if tied and cut + tied < len(chosen):
            rules[int(chosen[cut + tied])] = "below"
    unranked = chosen[found.columns.rank[chosen] == 0]
    return rules | {int(position): "unranked" for position in unranked[:1]}


@ranking_page
def export(screen: Screen, form: str) -> HttpResponseBase:
    return exports.download(screen.viewer, screen.ranking, screen.selection(), form, excel=True)


@ranking_page
def chart(screen: Screen, name: str) -> HttpResponse:
    drawn = named.draw(screen.viewer, screen.ranking, name, screen.request.GET)
    response = HttpResponse(drawn, content_type=named.CONTENT_TYPE)
    return attachment(response, f"{screen.viewer.conference.slug}-{name}.svg")


@require_POST
@right_required(Right.SEE_RANKING)
def refresh(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Ask for the viewer's ranking to be brought up to date."""
    with refusal_as_message(request), transaction.atomic():
        is_of_an_area = "area" in request.POST or not policy.can(viewer, Right.SEE_RANKING)
        spec = specs.of_an_area(viewer) if is_of_an_area else specs.asked_by(viewer, request.GET)
        found = runs.look_up(spec)
        if found.stale and not (found.is_coming or found.failure):
            raise InputError(allowance.REFUSAL)
    return back(request, viewer)


@require_POST
@right_required(Right.CONFIGURE)
def save_options(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Make the options in the address the conference's own."""
    with refusal_as_message(request):
        spec = specs.asked_by(viewer, request.GET)
        chosen = specs.chosen_options(spec.scope, request.GET)
        del chosen["accept"]
        with transaction.atomic():
            conferences.update(viewer, ranking_options=chosen)
            if discuss := request.GET.get("discuss"):
                conferences.update(viewer, discuss=whole("discuss", discuss, 0))
            if track := policy.visible_tracks(viewer).filter(pk__in=spec.scope.tracks).first():
                tracks.save(viewer, track, accept=spec.options.accept)
            else:
                conferences.update(viewer, accept=spec.options.accept)
        messages.success(request, "These options are now the conference’s own.")
    return redirect("desk" if "desk" in request.POST else "ranking", viewer.conference.slug)


@analysis_page
def report(screen: Screen) -> HttpResponse:
    """Report the ranking that the decisions rest on, unless the address asks for other options."""
    request, viewer, run = screen.request, screen.viewer, screen.lookup.found
    if not any(request.GET.get(name) for name in specs.PARAMETERS if name != "track"):
        run = history.run_decided_on(viewer, run.tracks) or run
    chosen = listing.select(viewer, runs.ranking_of(run), listing.Filters.of(request.GET))
    return _report(request, viewer, run, chosen)


@require_safe
@right_required(Right.ANALYSE)
def kept_report(request: HttpRequest, viewer: Member, run: UUID) -> HttpResponse:
    found = runs.open_run(viewer, run)
    return _report(request, viewer, found, runs.ranking_of(found).order)


def _report(request: HttpRequest, viewer: Member, run: Run, chosen: Ints) -> HttpResponse:
    found = runs.ranking_of(run)
    size = max(len(chosen), 1) if "whole" in request.GET else REPORTED_AT_ONCE
    left_out = policy.managed_reviews(viewer).exclude(left_out_because="")
    return show(
        request,
        viewer,
        "scoring/report.html",
        run=run,
        decided_on=history.run_decided_on(viewer, run.tracks),
        ranking=found,
        is_current=runs.is_current(viewer, run),
        page=(page := paged(request, chosen, size)),
        rows=list(listing.rows(viewer, found, np.asarray(page.object_list))),
        chart=runs.derived(run, triangle.draw),
        batches=history.described(viewer, history.batches(viewer)),
        left_out=left_out.select_related("document").order_by("document__sort_key", "pk"),
    )


@require_safe
def methods(request: HttpRequest) -> HttpResponse:
    return render(request, "scoring/methods.html")
