import json
from dataclasses import replace
from uuid import UUID

import numpy as np
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from conference import policy as conference_policy
from conference.models import Member
from conference.policy import Right
from conference.reads.search import Search
from conference.rules import decision_kinds
from conference.rules.staleness import StalePreviewError, digest
from conference.views.base import (
    back,
    first_error,
    own_address,
    paged,
    refusal_as_message,
    refusal_in,
    right_required,
    search_of,
    show,
)
from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed
from scoring import policy
from scoring.forms.decisions import WishForm
from scoring.models import DecisionBatch, Run
from scoring.reads import history, listing, specs
from scoring.services import decisions, runs, undoing, wishes

CHANGES_SHOWN = 500
PATIENCE_SECONDS = 10  # for a ranking to record the decisions against


@require_POST
@right_required(Right.DECIDE)
def decide(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Preview a wish and, once it is confirmed, carry it out."""
    form = WishForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise InputError("Give a number of papers to accept, or choose papers and a decision.")
        shown, names = form.cleaned_data["run"], form.wish([]).documents
        run = decisions.run_to_decide_on(viewer, shown, names) if shown else None
        wish = form.wish(_whole_list(request, viewer, run))
        preview = _preview(viewer, run, wish, form)
        # One paper that follows the ranking needs no preview: it is as quickly undone.
        is_grave = preview.overrides or preview.reinstated
        is_plain = len(wish.documents) == 1 and not is_grave and "at_once" in request.POST
        if ("confirm" in request.POST or is_plain) and not form.errors:
            if (again := _if_found_others(request, viewer, wish)) is not None:
                return again
            with refusal_in(form):
                made = decisions.decide(viewer, run, wish, seen=request.POST.get("seen", ""))
                _say_what_was_decided(request, viewer, made)
                return back(request, viewer)
        return _show_preview(request, viewer, form, run, wish, preview)
    return back(request, viewer)


def _preview(viewer: Member, run: Run | None, wish: wishes.Wish, form: WishForm) -> wishes.Preview:
    """Preview a wish. A tie that is settled wrongly is left open, and the form says why."""
    try:
        return wishes.preview_of(viewer, run, wish)
    except InputError as error:
        if not error.option.startswith("tie_"):
            raise
        form.add_error(error.option, str(error))
        return wishes.preview_of(viewer, run, replace(wish, tie=""))


@right_required(Right.DECIDE_IN_BULK)
def decide_selection(request: HttpRequest, viewer: Member) -> HttpResponse:
    """Preview one decision on what the address selects, against the viewer's usual ranking."""
    afterwards = own_address(request.GET.get("next", ""), viewer)
    with refusal_as_message(request):
        names = (search := search_of(request, viewer)).names()
        run = runs.look_up(specs.asked_by(viewer, {}), PATIENCE_SECONDS).run
        run = None if run and run.error else run
        asked = {name: request.GET.get(name, "") for name in ("decision", "recommended")}
        form = WishForm(asked | {"packed": json.dumps(names)})
        if not form.is_valid():
            raise first_error(form)
        wish = form.wish([])
        preview = wishes.preview_of(viewer, run, wish)
        query = search.text if search.ticked is None else None
        return _show_preview(request, viewer, form, run, wish, preview, query)
    return redirect(afterwards)


def _if_found_others(
    request: HttpRequest, viewer: Member, wish: wishes.Wish
) -> HttpResponse | None:
    """Preview again if the search that chose the papers now finds other ones."""
    query, found = request.POST.get("found_by", ""), request.POST.get("found")
    if found and found != digest(sorted(wish.documents)):
        difference = "The search finds other papers."
    elif query and (moved := sorted({*Search(viewer, query).names()} ^ {*wish.documents})):
        difference = f"The search differs on {listed(moved)}."
    else:
        return None
    messages.error(request, str(StalePreviewError(difference)))
    asked = {"q": query, "decision": wish.decision, "next": request.POST.get("next", "")}
    asked |= {"recommended": "on"} if wish.recommended else {}
    return redirect(reverse("decide-selection", args=[viewer.conference.slug], query=asked))


def _show_preview(
    request: HttpRequest,
    viewer: Member,
    form: WishForm,
    run: Run | None,
    wish: wishes.Wish,
    preview: wishes.Preview,
    query: str | None = None,
) -> HttpResponse:
    """Show a preview. If a search found very many papers, it is run again instead of listed."""
    is_found = query is not None or bool(request.POST.get("found"))
    is_long = is_found and len(wish.documents) > wishes.MOST_IN_A_PAGE
    told = wishes.told_of_a_place(viewer, preview)
    gravest = sorted(preview.changes, key=lambda c: (c.document.pk not in told, not c.is_override))
    return show(
        request,
        viewer,
        "scoring/decide.html",
        told=told,
        overruns_tracks=wish.is_by_rank
        and not wish.spares_tracks
        and run
        and wishes.contests_in(viewer, run),
        form=form,
        run=run,
        wish=wish,
        packed="" if is_long else form.pack(wish),
        found=digest(sorted(wish.documents)) if is_long else "",
        preview=preview,
        accepted=wishes.accepted_after(viewer, run, preview),
        ties=[(tie, _tied_rows(viewer, run, tie)) for tie in preview.ties if run],
        decision=decision_kinds.by_key(viewer.conference).get(wish.decision, wish.decision),
        filled=[
            (kind, wish.fill[kind.key])
            for kind in decision_kinds.kinds_of(viewer.conference)
            if kind.key in wish.fill
        ],
        shown=gravest[:CHANGES_SHOWN],
        found_by=request.POST.get("found_by", query or ""),
        afterwards=own_address(request.POST.get("next") or request.GET.get("next", ""), viewer),
    )


def _tied_rows(viewer: Member, run: Run, tie: wishes.Tie) -> list[listing.Row]:
    """List the rows of the tied documents for the chair to choose among, the likeliest first."""
    ranking = runs.ranking_of(run)
    tied = np.flatnonzero(ranking.board.mask_of(document.identifier for document in tie.papers))
    return list(
        listing.rows(
            viewer, ranking, tied[np.argsort(ranking.ranks_by("calibrated")[tied], kind="stable")]
        )
    )


def _whole_list(request: HttpRequest, viewer: Member, run: Run | None) -> list[str]:
    if request.POST.get("found"):
        return Search(viewer, request.POST.get("found_by", "")).names()
    if run is None or request.POST.get("among") != "list" or not policy.may_open(viewer, run):
        return []
    ranking = runs.ranking_of(run)
    chosen = listing.select(viewer, ranking, listing.Filters.of(request.GET))
    return [ranking.board.documents[index] for index in chosen.tolist()]


@require_safe
@right_required(Right.DECIDE)
def past(request: HttpRequest, viewer: Member) -> HttpResponse:
    page = paged(request, history.batches(viewer), 20)
    batches = history.described(viewer, page)
    return show(request, viewer, "scoring/decisions.html", page=page, batches=batches)


@require_POST
@right_required(Right.DECIDE)
def undo(request: HttpRequest, viewer: Member, batch: UUID) -> HttpResponse:
    undone, replaced = undoing.undo(viewer, get_object_or_404(history.batches(viewer), pk=batch))
    left = (
        f" {counted(replaced, 'paper')} had been decided again or withdrawn, which stays."
        if replaced
        else ""
    )
    said = f"{counted(undone, 'decision')} undone.{left}"
    messages.success(request, said if undone or replaced else "That was undone already.")
    return (
        back(request, viewer)
        if "next" in request.POST
        else redirect("decisions", viewer.conference.slug)
    )


def _say_what_was_decided(request: HttpRequest, viewer: Member, made: DecisionBatch | None) -> None:
    if made is None:
        messages.info(request, "Those decisions stand already, so nothing has changed.")
        return
    done = counted(made.decisions.count(), "decision")
    undo = reverse("undo-decisions", args=[viewer.conference.slug, made.pk])
    messages.success(request, f"{done} recorded.", extra_tags=undo)
    changed = made.decisions.exclude(before=F("after")).values("document")
    told = conference_policy.managed_releases(viewer).exclude(decision="")
    if told.filter(submission__document__in=changed).exists():
        messages.warning(
            request,
            "Authors go on seeing, and being mailed, the decision that was released to them. "
            "To correct it, release again under Tell authors.",
        )
