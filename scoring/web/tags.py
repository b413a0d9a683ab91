"""Small drawings and labels for the rows of a ranking."""

from typing import Any

from django import template
from django.utils.safestring import SafeString

from conference.models import Document
from conference.rules import staleness
from fairchair.core.agenda import Group
from fairchair.core.ranking import Notice, RankedDocument, RankedReferee, Ranking
from scoring import policy
from scoring.charts.svg import element
from scoring.rules import labels
from scoring.services.wishes import facts_of

register = template.Library()


def _bar(low: float, high: float, mark: float, line: float | None) -> SafeString:
    """Draw an interval on a track, with a mark and a line.

    All four are shares of the track's length.
    """

    def at(share: float) -> str:
        return f"{3 + 94 * share:.1f}%"

    parts = [
        element("line", x1=at(0), x2=at(1), y1=8, y2=8, class_="track"),
        element("line", x1=at(low), x2=at(high), y1=8, y2=8, class_="span"),
        element("circle", cx=at(mark), cy=8, r=3),
    ]
    if line is not None:
        parts.append(element("line", x1=at(line), x2=at(line), y1=0, y2=16, class_="cut"))
    return element("svg", *parts, class_="bar", aria_hidden="true")


@register.simple_tag
def rank_bar(ranking: Ranking, row: RankedDocument, has_own_cut: object = False) -> str:
    if not row.rank_interval:
        return ""
    last, accept = ranking.ranked, None if has_own_cut else ranking.options.accept
    low, high, rank = ((r - 0.5) / last for r in (*row.rank_interval, row.ranks["calibrated"] or 0))
    return _bar(low, high, rank, None if accept is None else min(accept / last, 1))


@register.simple_tag
def offset_bar(row: RankedReferee, reach: float) -> str:
    low, high, offset = (0.5 + v / reach / 2 for v in (*row.offset_interval, row.offset))
    return _bar(low, high, offset, 0.5)


@register.filter
def method_name(order: str) -> str:
    return labels.ORDER_NAMES[order]


@register.filter
def method_summary(method: str) -> str:
    return labels.METHOD_SUMMARIES[method]


@register.filter
def misplaced(group: Group) -> str:
    """Write how many of a group are expected on the wrong side: "about 3", or "3 to 5"."""
    ends = dict.fromkeys(f"{round(n):,}" for n in (group.misplaced, group.misplaced_at_worst))
    if len(ends) > 1:
        return " to ".join(ends)
    return "hardly any" if "0" in ends else f"about {next(iter(ends))}"


@register.filter
def band_name(band: str) -> str:
    return labels.BAND_NAMES[band]


@register.filter
def flag_names(flags: list[str]) -> list[str]:
    return [labels.FLAG_NAMES[flag] for flag in flags if flag in labels.FLAG_NAMES]


@register.filter
def cautions(warnings: list[Notice]) -> list[Notice]:
    """Keep the warnings that need no banner of their own."""
    return [notice for notice in warnings if notice.code not in ("tie_at_cut", "criteria_missing")]


@register.filter
def are_numbers(identifiers: list[str]) -> bool:
    return all(map(str.isdecimal, identifiers))


@register.filter
def decision_mark(paper: Document) -> str:
    """Mark a paper's decision, so that a page that is out of date cannot replace a later one."""
    return staleness.mark(facts_of([paper]))


@register.inclusion_tag("scoring/live/_notice.html", takes_context=True)
def meeting_notice(context: Any) -> dict[str, Any]:
    return {"conference": context["conference"], "meeting": policy.meeting_for(context["viewer"])}
