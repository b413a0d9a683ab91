"""The page on which a chair rejects early, at a risk that they choose."""

import json
from dataclasses import dataclass, replace

import numpy as np
from django.http.response import HttpResponseBase

from conference.downloads.responses import csv_download
from conference.reads import rounds
from conference.views.base import paged
from fairchair.core.triage import DEFAULT_RISK, Triage
from fairchair.formats import results
from scoring.forms.rankings import TriageForm
from scoring.reads import plans
from scoring.views.base import Screen, analysis_page

PERCENTS = (1.0, 2.0, 5.0, 10.0, 20.0)


@dataclass(frozen=True)
class Choice:
    """What rejecting at one risk would come to."""

    percent: float
    triage: Triage
    reviews_saved: int


def _usual_onward(screen: Screen) -> int:
    """Guess how many reviews the papers that go on will have: at least one more than most have."""
    board = screen.ranking.board
    reviews = board.graph.document_reviews[board.competing]
    usual = int(np.median(reviews)) if len(reviews) else 0
    conference = screen.viewer.conference
    return max((rounds.latest(screen.viewer) or conference).reviews_wanted, usual + 1)


@analysis_page
def overview(screen: Screen) -> HttpResponseBase:
    ranking, asked = screen.ranking, screen.request.GET
    form = TriageForm(
        {"percent": f"{DEFAULT_RISK * 100:g}", "onward": _usual_onward(screen)} | asked.dict()
    )
    if ranking.options.accept is None or not form.is_valid():
        return screen.show("scoring/triage.html", form=form)
    given, decided, spared = form.cleaned_data, plans.settled(screen.viewer), asked.getlist("keep")
    field = plans.at_the_cut_of(screen.lookup.spec.scope, ranking)

    def at(percent: float) -> Choice:
        found = plans.triage_of(field, decided, percent / 100, {*spared})
        rows = [row for row in found.documents if not (row.marks and given["spare_marked"])]
        saved = sum(max(given["onward"] - row.reviews, 0) for row in rows)
        return Choice(percent, replace(found, documents=rows), saved)

    choices = {percent: at(percent) for percent in sorted({*PERCENTS, given["percent"]})}
    chosen = choices[given["percent"]]
    rows = sorted(chosen.triage.documents, key=lambda row: (not row.marks, -row.accept_chance))
    if asked.get("format") == "csv":
        return csv_download("triage.csv", *results.triage_table(chosen.triage))
    page = paged(screen.request, rows)
    shown = screen.rows([ranking.board.index_of[row.document] for row in page])
    return screen.show(
        "scoring/triage.html",
        form=form,
        chosen=chosen,
        choices=choices.values(),
        marked=sum(bool(row.marks) for row in rows),
        packed=json.dumps([row.document for row in rows]),
        page=page,
        rows=[(r, shown, [*spared, r.document]) for r, shown in zip(page, shown, strict=True)],
        spared=[(name, [each for each in spared if each != name]) for name in spared],
    )
