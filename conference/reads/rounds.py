"""How far each round of reviewing has come, as far as a chair may see."""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef

from conference import policy
from conference.models import Member, Round
from conference.policy import Right
from conference.reads import progress
from conference.rules.query_language import term_for


class Line(NamedTuple):
    round: Round | None  # None for the first
    name: str
    reviews_wanted: int
    deadline: datetime | None
    papers: int  # that are in it now
    undecided: int
    short: int  # of reviews
    due: int

    @property
    def query(self) -> str:
        return term_for("round", self.name if self.round else "none")


def latest(viewer: Member) -> Round | None:
    """Return the latest round that holds any of the viewer's papers, unless that is the first."""
    held = policy.managed_documents(viewer).filter(round=OuterRef("pk"))
    return policy.known_rounds(viewer).filter(Exists(held)).last()


def deadline_now(viewer: Member) -> datetime | None:
    """Return when the reviews of the latest round are due."""
    last = latest(viewer)
    return (last.deadline if last else None) or viewer.conference.review_deadline


def lines(viewer: Member) -> list[Line]:
    """List the rounds from the first."""
    policy.require(viewer, Right.FOLLOW_PROGRESS)
    conference, papers = viewer.conference, policy.managed_documents(viewer).order_by()
    round_of = dict(papers.values_list("pk", "round"))
    every = Counter(round_of.values())
    undecided = Counter(papers.unsettled().values_list("round", flat=True))
    short = Counter(round_of.get(each.key) for each in progress.short_of_reviews(viewer))
    due = Counter(progress.due_reviews(viewer).values_list("document__round", flat=True))

    def line(own: Round | None, name: str, wanted: int, deadline: datetime | None) -> Line:
        key: Any = own.pk if own else None
        return Line(own, name, wanted, deadline, every[key], undecided[key], short[key], due[key])

    first = line(None, Round.FIRST, conference.reviews_wanted, conference.review_deadline)
    later = policy.known_rounds(viewer)
    return [
        first,
        *(line(own, own.name, own.reviews_wanted, own.deadline or first.deadline) for own in later),
    ]
