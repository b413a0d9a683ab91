"""An area chair's own page, and the chairs' page of all area chairs."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from conference import policy
from conference.models import Member
from conference.policy import Right
from conference.reads import areas
from conference.views.base import paged, right_required, search_of, show
from scoring.reads import specs
from scoring.reads.areas import placed
from scoring.reads.recommendations import Comparison
from scoring.views.base import Screen, analysis_page, own_cuts

DIFFERENCES_A_PAGE = 25
LACKS: dict[str, tuple[str, Callable[[areas.Standing], Any]]] = {
    "": ("in your area", lambda each: True),
    "referees": ("short of referees", lambda each: each.lacking),
    "reviews": ("awaiting reviews", lambda each: each.awaited),
    "recommendation": ("awaiting your recommendation", lambda each: each.awaits_a_recommendation),
}


@require_safe
@right_required(Right.FOLLOW_AN_AREA)
def own(request: HttpRequest, viewer: Member) -> HttpResponse:
    screen = Screen.of(request, viewer, specs.of_an_area(viewer))
    if screen.is_unchanged:
        return HttpResponse(status=204)
    run, search = screen.lookup.run, search_of(request, viewer)
    ranking = screen.ranking if run and not run.error else None
    papers = placed(viewer, search, ranking)
    lists = {name: [p for p in papers if lacks(p.standing)] for name, (_, lacks) in LACKS.items()}
    only = request.GET.get("only", "")
    page = paged(request, lists.get(only, papers), 30)
    cuts = own_cuts(viewer, screen.lookup, [p.standing.document for p in page if p.row])
    return show(
        request,
        viewer,
        "scoring/area.html",
        **screen.context,
        ranking=ranking,
        search=search,
        only=only,
        lists=[(name, label, len(lists[name])) for name, (label, _) in LACKS.items()],
        page=page,
        rows=[(*each, cuts.get(each.standing.document.identifier)) for each in page],
        owing=[each.standing.document for each in lists["reviews"]],
    )


@analysis_page
def overview(screen: Screen) -> HttpResponse:
    viewer = screen.viewer
    compared = Comparison(viewer, screen.lookup.spec.scope, screen.ranking)
    generosity, listed = compared.generosity(), areas.areas(viewer)
    members = {area.member.pk: area.member for area in listed}
    page = paged(screen.request, compared.differences(), DIFFERENCES_A_PAGE)
    rows = screen.rows([each.position for each in page])
    open_papers = policy.managed_documents(viewer).unsettled()
    return screen.show(
        "scoring/area_chairs.html",
        areas=[(area, generosity.get(area.member.pk)) for area in listed],
        behind=[area.member for area in listed if area.unrecommended],
        late=sum(area.is_late for area in listed),
        without=open_papers.exclude(roles__kind=areas.AREA_CHAIR).count(),
        recommended=len(compared),
        page=page,
        differences=[
            (d, row, members.get(d.area_chair)) for d, row in zip(page, rows, strict=True)
        ],
    )
