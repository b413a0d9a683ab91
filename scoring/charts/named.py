"""Find a chart by the name in its address."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404
from django.utils.safestring import SafeString

from conference import policy
from conference.models import Member
from fairchair.core.errors import InputError
from fairchair.core.ranking import ORDERS, Ranking
from fairchair.core.wording import listed
from scoring.charts import paper, scatter, triangle

NAMES = ("triangle", "scatter", "square", "opinions")
CONTENT_TYPE = "image/svg+xml; charset=utf-8"


def axes(ranking: Ranking, parameters: Mapping[str, Any]) -> tuple[str, str]:
    other = "differential" if ranking.method == "mean" else ranking.method
    across, up = parameters.get("x") or "mean", parameters.get("y") or other
    if not {across, up} <= set(ORDERS):
        raise InputError(f"x and y must be among {listed(ORDERS, most=10)}.", option="x")
    return across, up


def draw(viewer: Member, ranking: Ranking, name: str, parameters: Mapping[str, Any]) -> SafeString:
    if name == "triangle":
        return triangle.draw(ranking)
    if name == "scatter":
        return scatter.draw(ranking, *axes(ranking, parameters))
    document = parameters.get("document", "")
    position = ranking.board.index_of.get(document)
    if name not in NAMES or position is None:
        raise Http404
    # These two show each referee's expertise, which is part of a review.
    if not policy.visible_reviews(viewer).filter(document__identifier=document).exists():
        raise Http404
    return (paper.square if name == "square" else paper.triangle)(ranking, position)
