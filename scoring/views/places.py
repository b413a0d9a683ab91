"""The places of each decision: filling them from the ranking, and from the waiting list."""

from django.http import HttpResponse

from conference.reads import places
from conference.views.base import PAGE_SIZE
from fairchair.core.decisions import ACCEPT
from scoring.reads import cuts
from scoring.views.base import Screen, analysis_page


@analysis_page
def overview(screen: Screen) -> HttpResponse:
    viewer, ranking = screen.viewer, screen.ranking
    lines = places.lines(viewer)
    shares = {cut.kind.key: cut.places for cut in cuts.of(screen.lookup.spec.scope, ranking)}
    plain = {} if shares else {ACCEPT: ranking.options.accept or 0}
    waiting = cuts.waiting(viewer, ranking)
    rows = screen.rows(waiting[:PAGE_SIZE])
    return screen.show(
        "scoring/places.html",
        lines=[(line, (shares | plain).get(line.kind.key)) for line in lines],
        freed=[line for line in lines if line.accepts and line.free],
        is_another_cut=screen.lookup.spec.options.accept != viewer.conference.accept
        and ACCEPT not in plain,
        waiting=rows,
        waiting_count=len(waiting),
        next_in_line=[row for row in rows if row.ranked.rank == rows[0].ranked.rank],
        given_up=places.given_up(viewer).select_related("document").order_by("-withdrawn_at")[:10],
    )
