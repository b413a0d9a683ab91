"""Filters that every page uses."""

from django import template

from conference.models import Document
from fairchair.core import wording
from fairchair.core.scales import Scale

register = template.Library()
NOTHING = "–"


@register.filter
def decimals(value: float | None, digits: int = 2) -> str:
    if value is None or value != value:
        return NOTHING
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


@register.filter
def signed(value: float | None, digits: int = 2) -> str:
    is_positive = value is not None and round(value, digits) > 0
    return "+" * is_positive + decimals(value, digits)


@register.filter
def percent(chance: float | None) -> str:
    return NOTHING if chance is None else wording.percent(chance)


@register.filter
def counted(count: int, words: str) -> str:
    """`3|counted:"paper"`, or with an odd plural `3|counted:"entry,entries"`."""
    return wording.counted(count or 0, *words.split(","))


@register.filter
def on_scale(value: float | None, scale: Scale) -> str:
    return NOTHING if value is None else scale.label_of(value)


@register.filter
def decision_name(decision: str) -> str:
    return Document.DECISIONS.get(decision, decision.capitalize() or "Undecided")


@register.filter
def sentence(name: str) -> str:
    """Turn "review.left_out" into "Review left out"."""
    return name.replace(".", " ").replace("_", " ").capitalize()
