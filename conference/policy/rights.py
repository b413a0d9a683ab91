"""What a member can do: `GRANTS` says which roles hold each right.

A right over papers reaches the papers that its holder manages, which `matching.is_managed` finds,
and an area chair's those of `matching.is_overseen`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from django.core.exceptions import PermissionDenied

from conference.models import Document, Member
from conference.policy.roles import MANAGERS, OVERSEERS, chairs_a_track, is_area_chair, is_chair

Role = Callable[[Member, Document | None], bool]


class Right(StrEnum):
    CONFIGURE = auto()  # the settings, the tracks, the review form, and who sees a tag
    MANAGE_COMMITTEE = auto()
    MANAGE_DOCUMENTS = auto()  # add them, delete them, and move them between tracks
    IMPORT_SCORES = auto()
    MATCH_REFEREES = auto()  # bids, publications, suggested conflicts and proposals
    CHECK_INTEGRITY = auto()
    OVERSEE_CONFLICTS = auto()  # a chair's conflicts, one's own, and who handles those papers
    SEND_MAIL = auto()
    PUBLISH_LENIENCY = auto()
    EXPORT = auto()
    RANK_ALL_TRACKS = auto()
    LEAD_MEETING = auto()

    FOLLOW_PROGRESS = auto()  # who owes reviews, the log, and the accepted papers
    ANALYSE = auto()  # the desk, the plan, leniency and earlier rankings
    DECIDE_IN_BULK = auto()
    SHARE_LISTS = auto()

    ASSIGN = auto()  # roles, conflicts, subreviewers, and referees in bulk
    EDIT_DOCUMENT = auto()
    TAG = auto()
    MODERATE_REVIEWS = auto()  # leave one out, and write any meta-review
    DECIDE = auto()
    TELL_AUTHORS = auto()  # their submissions, extensions and releases

    FIND_REFEREES = auto()  # add one, take one off who has not answered, and remind them
    FOLLOW_AN_AREA = auto()  # its papers' places in the whole conference

    SEE_RANKING = auto()  # which brings scores and decisions with it, but no title or name
    BID = auto()
    REVIEW_FREELY = auto()  # any paper, with no assignment
    TAKE_A_PAPER = auto()  # the one where their next review matters most


class Grant(NamedTuple):
    roles: tuple[Role, ...]
    refusal: str


def is_shown_the_ranking(viewer: Member, document: Document | None = None) -> bool:
    return viewer.conference.ranking_open and viewer.is_on_committee


def _may_choose_papers(viewer: Member, document: Document | None) -> bool:
    return viewer.conference.open_reviewing and viewer.is_on_committee


def _may_take_a_paper(viewer: Member, document: Document | None) -> bool:
    return viewer.conference.next_review and viewer.is_on_committee


def _is_asked_to_bid(viewer: Member, document: Document | None) -> bool:
    return viewer.conference.bidding_open and viewer.is_on_committee


_CHAIRS = Grant((is_chair,), "Only a chair of this conference can do that.")
_AND_TRACK_CHAIRS = Grant(
    (is_chair, chairs_a_track), "Only a chair of this conference, or of a track, can do that."
)
_AND_HANDLERS = Grant(MANAGERS, "Only a chair can do that.")

GRANTS = {
    Right.CONFIGURE: _CHAIRS,
    Right.MANAGE_COMMITTEE: _CHAIRS,
    Right.MANAGE_DOCUMENTS: _CHAIRS,
    Right.IMPORT_SCORES: _CHAIRS,
    Right.MATCH_REFEREES: _CHAIRS,
    Right.CHECK_INTEGRITY: _CHAIRS,
    Right.OVERSEE_CONFLICTS: _CHAIRS,
    Right.SEND_MAIL: _CHAIRS,
    Right.PUBLISH_LENIENCY: _CHAIRS,
    Right.EXPORT: _CHAIRS,
    Right.RANK_ALL_TRACKS: _CHAIRS,
    Right.LEAD_MEETING: _CHAIRS,
    Right.FOLLOW_PROGRESS: _AND_TRACK_CHAIRS,
    Right.ANALYSE: _AND_TRACK_CHAIRS,
    Right.DECIDE_IN_BULK: _AND_TRACK_CHAIRS,
    Right.SHARE_LISTS: _AND_TRACK_CHAIRS,
    Right.TAG: _AND_HANDLERS,
    Right.ASSIGN: _AND_HANDLERS,
    Right.EDIT_DOCUMENT: _AND_HANDLERS,
    Right.MODERATE_REVIEWS: _AND_HANDLERS,
    Right.DECIDE: _AND_HANDLERS,
    Right.TELL_AUTHORS: _AND_HANDLERS,
    Right.FIND_REFEREES: Grant(OVERSEERS, "Only a chair or an area chair can do that."),
    Right.FOLLOW_AN_AREA: Grant((is_area_chair,), "You are the area chair of no paper."),
    Right.SEE_RANKING: Grant(
        (is_chair, is_shown_the_ranking, chairs_a_track),
        "The chairs have not opened the ranking to referees.",
    ),
    Right.BID: Grant((_is_asked_to_bid,), "Bidding is not open."),
    Right.REVIEW_FREELY: Grant((_may_choose_papers,), "Referees review what they are assigned."),
    Right.TAKE_A_PAPER: Grant(
        (_may_take_a_paper, _may_choose_papers), "Referees review what they are assigned."
    ),
}


def can(viewer: Member, right: Right, document: Document | None = None) -> bool:
    """Tell whether the viewer has a right anywhere, or on one document that they can see."""
    return any(holds(viewer, document) for holds in GRANTS[right].roles)


def require(viewer: Member, right: Right) -> None:
    """Raise PermissionDenied, saying who may, unless the viewer has this right somewhere."""
    if not can(viewer, right):
        raise PermissionDenied(GRANTS[right].refusal)


@dataclass(frozen=True)
class Rights:
    """A member's rights, for a template to look up: `{% if can.send_mail %}`."""

    viewer: Member
    document: Document | None = None

    def __getitem__(self, name: str) -> bool:
        return can(self.viewer, Right(name), self.document)
