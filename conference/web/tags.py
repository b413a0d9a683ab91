"""Filters and tags that every page uses."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django import template
from django.core.paginator import Page
from django.forms import BoundField
from django.http import HttpRequest
from django.template.defaulttags import querystring
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from conference import policy
from conference.models import Conference, Document, Member, Track
from conference.reads import paper_answers
from conference.rules import deadlines, decision_kinds, nouns
from conference.web import markup, repeats, typed
from fairchair.core import decisions, wording
from fairchair.core.scales import Scale
from fairchair.core.wording import listed
from fairchair.formats.assignments import WHERE_TO_UPLOAD

register = template.Library()
NOTHING = "–"
_HIDDEN = '<input type="hidden" name="{}" value="{}" autocomplete="off">'
register.filter("markdown", markup.markdown)
register.filter("worded", nouns.worded, is_safe=True)
register.filter("is_locked", deadlines.is_closed)


@register.inclusion_tag("parts/typed.html")
def typed_in(request: HttpRequest) -> dict[str, Any]:
    return {"texts": typed.prose_in(request), "is_signed_in": request.user.is_authenticated}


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
def percent(chance: float | None, digits: int = 0) -> str:
    if chance is None:
        return NOTHING
    return f"{chance:.{digits}%}" if digits else wording.percent(chance)


@register.filter
def counted(count: int, words: str) -> str:
    """Write a count with its noun, as in `3|counted:"paper"`.

    Give an odd plural after a comma: `3|counted:"entry,entries"`.
    """
    return wording.counted(count or 0, *words.split(","))


@register.filter
def on_scale(value: float | None, scale: Scale) -> str:
    return NOTHING if value is None else scale.label_of(value)


@register.filter
def with_own_places(tracks: Iterable[Track]) -> list[Track]:
    return [track for track in tracks if track.accept is not None]


@register.filter
def decision_name(decision: str, conference: Conference) -> str:
    return decision_kinds.name_of(conference, decision)


register.filter("decision_key", decisions.key_of)


@register.filter
def recommendation(text: str, conference: Conference) -> str:
    """Write a recommendation that is a decision's key by that decision's name."""
    decision = decision_kinds.by_key(conference).get(text)
    return decision_kinds.name_of(conference, decision) if decision else text


@register.filter
def decision_tone(decision: str) -> str:
    """Return the CSS class of a decision's tag. A paper that is out of the running has none."""
    if not decisions.is_running(decision):
        return ""
    return "good" if decisions.is_accepted(decision) else "bad" * decisions.is_rejected(decision)


@register.filter
def authors_for(document: Document, viewer: Member) -> str:
    return policy.authors_of(viewer, document)


@register.filter
def answers_for(document: Document, viewer: Member) -> list[paper_answers.Shown]:
    return paper_answers.of_paper(viewer, document)


@register.filter
def decision_for(document: Document, viewer: Member) -> str:
    return policy.decision_on(viewer, document)


@register.filter
def deadline_in(moment: datetime | None, conference: Conference) -> str:
    """Write a deadline on the conference's clock. The page's script adds the reader's own."""
    written = deadlines.written(moment, conference)
    return (
        format_html('<time datetime="{}">{}</time>', moment.isoformat(), written)
        if moment
        else written
    )


@register.filter
def said(field: BoundField, part: str) -> str:
    """Return a field's label or help in the conference's words, unless a chair has typed it."""
    text: str = getattr(field, part)
    return text if getattr(field.field, "is_the_chairs", False) else nouns.worded(text)


@register.filter
def sentence(name: str) -> str:
    """Turn "review.left_out" into "Review left out"."""
    return name.replace(".", " ").replace("_", " ").capitalize()


@register.filter
def details(value: Any) -> str:
    """Write a log entry's details without the punctuation of code."""
    if isinstance(value, Mapping) and value.keys() == {"was", "now"}:
        return " → ".join(details(value[when]) or "none" for when in ("was", "now"))
    if isinstance(value, Mapping) and "changes" in value:
        changes = dict(sorted(value["changes"].items()))  # PostgreSQL does not keep their order
        return details({name: value.get(name, "") for name in ("member", "tag")} | changes)
    if isinstance(value, Mapping):
        return "; ".join(
            f"{name.replace('_', ' ')}: {details(v)}" for name, v in value.items() if v != ""
        )
    if isinstance(value, list):
        return ", ".join(map(details, value))
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "none"}[value]
    return wording.number(value) if isinstance(value, float) else str(value)


@register.filter
def options(pairs: Iterable[tuple[str, str]]) -> str:
    """Write the <option> elements of a list so long that a template's loop would slow its page."""
    return format_html_join("", '<option value="{}">{}</option>', pairs)


@register.filter
def nearby(page: "Page[Any]") -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)


@register.simple_tag
def form_key() -> str:
    """Write the hidden field by which a form that is sent twice is known."""
    return format_html(_HIDDEN, repeats.FIELD, secrets.token_urlsafe(16))


@register.simple_tag(takes_context=True)
def guards(context: Any) -> str:
    """Write the hidden fields that every form posts: against forgery, and against repeats."""
    return format_html(_HIDDEN + "{}", "csrfmiddlewaretoken", context.get("csrf_token"), form_key())


@register.simple_tag(takes_context=True)
def sortable(context: Any, key: str, label: str, class_: str = "number") -> str:
    """Write a column's heading, which sorts by it. A second click reverses the order."""
    current = context["request"].GET.get("sort") or context["default_sort"]
    order = {key: "ascending", f"-{key}": "descending"}.get(current, "none")
    link = querystring(context, sort=f"-{key}" if current == key else key, page=None)
    return format_html(
        '<th scope="col" class="{}" aria-sort="{}"><a href="{}">{}</a></th>',
        class_,
        order,
        link,
        nouns.worded(label) if key == "document" else label,
    )


@register.simple_tag(takes_context=True)
def paper_link(context: Any, identifier: str, title: str) -> str:
    address = reverse("paper", args=[context["conference"].slug, identifier])
    return format_html(
        '<a class="paper" href="{}{}"><span class="id">{}</span> {}</a>',
        address,
        context.get("walk") or context.get("carried", ""),
        identifier,
        title,
    )


@register.filter
def papers(identifiers: list[str]) -> str:
    """Name some papers: "Papers 1, 2 and 5"."""
    word = nouns.worded("Paper" if len(identifiers) == 1 else "Papers")
    return f"{word} {listed(identifiers, 20)}" if identifiers else "None"


@register.simple_tag
def where_to_upload(system: str) -> str:
    return WHERE_TO_UPLOAD[system]
