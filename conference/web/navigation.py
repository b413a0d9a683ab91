"""A conference's pages, grouped by phase, and the tabs that lead to them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django import template
from django.urls import reverse
from django.utils.html import format_html

from conference.models import Conference
from conference.policy import Right
from conference.rules import parts
from conference.rules.nouns import worded

register = template.Library()


class Page(NamedTuple):
    label: str
    route: str
    right: Right | None = None
    within: Sequence[str] = ()  # the routes of the pages that are reached from it
    ranks: bool = False  # so that it takes the ranking options of the page before along
    kinds: Sequence[str] = ()  # of mail; its address has the first
    part: Callable[[Conference], bool] | None = None  # tells whether a conference has a use for it


_ANALYSE, _CONFIGURE, _FOLLOW = Right.ANALYSE, Right.CONFIGURE, Right.FOLLOW_PROGRESS
_OF_A_PAPER = (
    "paper",
    "edit-paper",
    "leave-out",
    "comment",
    "edit-comment",
    "meta-review",
    "find-referee",
)
_PREVIEWS = ("preview-as-authors", "preview-as-referee")
_PAPERS = Page("Papers", "papers", within=(*_OF_A_PAPER, *_PREVIEWS, "edit", "decide-selection"))
_MY_REVIEWS = Page(
    "My reviews", "my-reviews", within=("review", "quick", "offline", "own-leniency")
)
_RANKING = Page("Ranking", "ranking", Right.SEE_RANKING, ("export", "chart"), ranks=True)
_COMPARE = Page("Compare", "compare", Right.SEE_RANKING, ("evaluation", "movement"), ranks=True)
_BID = Page("Bid", "bidding", Right.BID, ("profile", "publications"))
_AREA = Page("My area", "area", Right.FOLLOW_AN_AREA)

FOR_REFEREES = [_MY_REVIEWS, _AREA, _BID, _PAPERS, _RANKING, _COMPARE]
PHASES = {
    "Overview": [
        Page("What is next", "overview", _FOLLOW),
        Page("Write", "compose", Right.SEND_MAIL, kinds=("message", "authors", "referees")),
        Page("Outbox", "outbox", Right.SEND_MAIL, ("mail",)),
        Page("Log", "log", _FOLLOW),
    ],
    "Papers": [
        _PAPERS._replace(label="List"),
        Page("Tags", "tags", _FOLLOW, ("tag",)),
        Page("Bulk changes", "edits", Right.TAG),
    ],
    "Set up": [
        Page("Settings", "settings", _CONFIGURE),
        Page(
            "Committee", "committee", Right.MANAGE_COMMITTEE, ("member", "invite", "merge-members")
        ),
        Page("Call", "call-settings", _CONFIGURE, part=parts.takes_papers),
        Page(
            "Submission form",
            "submission-fields",
            _CONFIGURE,
            ("submission-field", "preview-submission-form"),
            part=parts.takes_papers,
        ),
        Page(
            "Review form",
            "form",
            _CONFIGURE,
            ("question", "preview-review-form"),
            part=parts.has_referees,
        ),
        Page("Decision names", "decision-kinds", _CONFIGURE, ("decision-kind",)),
        Page("Tracks", "tracks", _CONFIGURE, ("track",)),
        Page("Mail templates", "mail-template", _CONFIGURE, kinds=("invitation",)),
        Page("Upload", "uploads", Right.IMPORT_SCORES, ("upload",)),
    ],
    "Submissions": [
        Page("From authors", "received", _FOLLOW, part=parts.takes_papers),
        Page("Add a paper", "add-paper", Right.MANAGE_DOCUMENTS, part=parts.takes_papers),
        Page("Add many", "upload-papers", Right.MANAGE_DOCUMENTS, part=parts.takes_papers),
    ],
    "Assignment": [
        Page("Proposals", "proposals", Right.MATCH_REFEREES, ("proposal",), part=parts.assigns),
        Page("Bids", "bids", Right.MATCH_REFEREES, part=parts.assigns),
        Page("Affinity", "affinity", Right.MATCH_REFEREES, part=parts.assigns),
        Page("Likely conflicts", "suggestions", Right.MATCH_REFEREES, part=parts.assigns),
        Page("Who has what", "assignment", Right.MATCH_REFEREES, part=parts.assigns),
        _BID._replace(label="My bids"),
    ],
    "Reviewing": [
        Page("Progress", "progress", _FOLLOW, part=parts.has_referees),
        Page("Remind", "compose", Right.SEND_MAIL, kinds=("reminder",), part=parts.assigns),
        Page("Referees", "referees", _ANALYSE, ranks=True),
        Page("Reject early", "triage", _ANALYSE, ranks=True),
        Page("Rounds", "rounds", _FOLLOW, ("round",), part=parts.has_referees),
        Page("Plan", "plan", _ANALYSE, ranks=True),
        Page("Area chairs", "area-chairs", _ANALYSE, ranks=True, part=parts.assigns),
        Page("Integrity", "integrity", Right.CHECK_INTEGRITY),
        _MY_REVIEWS,
        _AREA,
    ],
    "Decisions": [
        _RANKING,
        Page("Desk", "desk", _ANALYSE, ranks=True),
        Page("Meeting", "meeting", _ANALYSE, ("live", "start-meeting"), ranks=True),
        Page("Places", "places", Right.RANK_ALL_TRACKS, ranks=True),
        _COMPARE,
        Page("Decided", "decisions", _ANALYSE, ("decide",)),
        Page("Report", "report", _ANALYSE, ("kept-report",), ranks=True),
        Page("Tell authors", "release", _FOLLOW, ("preview",), part=parts.takes_papers),
    ],
    "Accepted": [
        Page("Accepted papers", "accepted", _FOLLOW),
        Page("Public list", "programme-settings", _CONFIGURE, part=parts.takes_papers),
    ],
}


class Tab(NamedTuple):
    label: str
    address: str
    is_here: bool


def _tab(context: Any, page: Page, label: str = "", is_here: bool | None = None) -> Tab:
    address = reverse(page.route, args=[context["conference"].slug, *page.kinds[:1]])
    address += context.get("carried", "") if page.ranks else ""
    return Tab(
        label or page.label, address, _is_here(context, page) if is_here is None else is_here
    )


def _is_here(context: Any, page: Page) -> bool:
    match = context["request"].resolver_match
    is_of_its_kind = page.route != "compose" or match.kwargs.get("kind") in page.kinds
    return match.url_name in (page.route, *page.within) and is_of_its_kind


@register.simple_tag(takes_context=True)
def navigation(context: Any) -> dict[str, list[Tab]]:
    """Return the `tabs` for the viewer and, for a chair, the `pages` of the phase that is open."""
    can, tabs, pages = context["can"], [], []

    def allowed(among: list[Page]) -> list[Page]:
        used = (
            p for p in among if not p.part or p.part(context["conference"]) or _is_here(context, p)
        )
        return [page for page in used if page.right is None or can[page.right]]

    if not can[_FOLLOW]:
        return {"tabs": [_tab(context, page) for page in allowed(FOR_REFEREES)]}
    for label, phase in PHASES.items():
        own = [p for p in allowed(phase) if p is not _MY_REVIEWS or context["has_reviews"]]
        if is_here := any(_is_here(context, page) for page in own):
            pages = [_tab(context, page) for page in own]
        tabs += [_tab(context, page, label, is_here) for page in own[:1]]
    return {"tabs": tabs, "pages": pages if len(pages) > 1 else []}


@register.simple_tag(takes_context=True)
def tab(context: Any, label: str, route: str) -> str:
    """Write a link that leads to another page of the same ranking."""
    return link(_tab(context, Page(label, route, ranks=True)))


@register.filter
def link(to: Tab) -> str:
    current = "page" if to.is_here else "false"
    return format_html(
        '<a href="{}" aria-current="{}">{}</a>', to.address, current, worded(to.label)
    )
