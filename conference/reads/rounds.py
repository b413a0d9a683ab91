"""How far each round of reviewing has come, as far as a chair may see."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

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


def lines(viewer: Member) -> list[Line]:
    """List the rounds from the first."""
    policy.require(viewer, Right.FOLLOW_PROGRESS)
    conference, papers = viewer.conference, policy.managed_documents(viewer).order_by()
    round_of = dict(papers.values_list("pk", "round"))
    counts = [
        Counter(round_of.values()),
        Counter(papers.unsettled().values_list("round", flat=True)),
        Counter(round_of.get(each.key) for each in progress.short_of_reviews(viewer)),
        Counter(progress.due_reviews(viewer).values_list("document__round", flat=True)),
    ]
    first = (None, Round.FIRST, conference.reviews_wanted, conference.review_deadline)
    later = [(r, r.name, r.reviews_wanted, r.deadline) for r in policy.known_rounds(viewer)]
    return [
        Line._make([*terms, *(each[terms[0] and terms[0].pk] for each in counts)])
        for terms in (first, *later)
    ]
