"""A live meeting as one member follows it, and as the room sees it on a projector."""

from collections import Counter
from copy import copy
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.utils.functional import cached_property

from conference import policy as conference_policy
from conference.models import Document, Member
from conference.policy import Right
from conference.rules import staleness
from fairchair.core import decisions
from fairchair.core.contests import Contest, Sides
from fairchair.core.ranking import Ranking
from scoring import policy
from scoring.models import Meeting, Vote

AHEAD = 3


class Item(NamedTuple):
    number: int
    paper: Document | None  # if the viewer may see it
    must_leave: bool  # the viewer must, being in conflict with it


@dataclass(frozen=True)
class Seat:
    viewer: Member
    meeting: Meeting

    @cached_property
    def _barred(self) -> set[int]:
        return conference_policy.hidden_keys(self.viewer)

    @cached_property
    def _papers(self) -> dict[int, Document]:
        keys = self.meeting.agenda[self.meeting.item - 1 : self.meeting.item + AHEAD + 1]
        return conference_policy.visible_documents(self.viewer).order_by().in_bulk(keys)

    @cached_property
    def items(self) -> list[Item]:
        """The present item, and the next few."""
        meeting = self.meeting
        keys = meeting.agenda[meeting.item - 1 : meeting.item + AHEAD]
        return [
            Item(number, self._papers.get(key), key in self._barred)
            for number, key in enumerate(keys, start=meeting.item)
        ]

    def after_next(self) -> "Seat | None":
        """Return the seat as it will be if the chair only moves on, for a page to have ready."""
        if not self.upcoming:
            return None
        meeting = copy(self.meeting)
        meeting.move_to(meeting.item + 1)
        meeting.pulse = meeting.next_pulse
        seat = Seat(self.viewer, meeting)
        vars(seat).update(_barred=self._barred, _papers=self._papers, places_left=self.places_left)
        return seat

    @property
    def current(self) -> Item:
        return self.items[0]

    @property
    def upcoming(self) -> list[Item]:
        return self.items[1:]

    @property
    def length(self) -> int:
        return len(self.meeting.agenda)

    @property
    def back_for(self) -> int | None:
        """The item for which one who has left can return, unless they are out until the end."""
        rest = self.meeting.agenda[self.meeting.item - 1 :]
        item = self.meeting.item + len([*takewhile(self._barred.__contains__, rest)])
        return item if item <= self.length else None

    @property
    def is_called_back(self) -> bool:
        was_out = self.meeting.key_before in self._barred
        return was_out and not self.current.must_leave

    @property
    def voting(self) -> str:
        return self.meeting.voting if self.current.paper else ""

    @cached_property
    def own_vote(self) -> str:
        own = self.meeting.votes.filter(document=self.current.paper, member=self.viewer)
        return (self.voting and own.values_list("choice", flat=True).first()) or ""

    @cached_property
    def tally(self) -> dict[str, int] | None:
        paper, is_closed = self.current.paper, self.voting == Meeting.Voting.CLOSED
        is_known = self.voting and (is_closed or conference_policy.manages(self.viewer, paper))
        return tally_of(policy.visible_votes(self.viewer, self.meeting)) if is_known else None

    @cached_property
    def places_left(self) -> int | None:
        """The places that are not given yet, as far as the viewer may know the decisions."""
        accept = self.viewer.conference.accept
        if accept is None or not conference_policy.can(self.viewer, Right.SEE_RANKING):
            return None
        return accept - conference_policy.with_known_decisions(self.viewer).accepted().count()

    @cached_property
    def leavers(self) -> dict[int, list[Member]]:
        """Who must leave for each of the items, by its paper's key. For a chair."""
        papers = [item.paper for item in self.items if item.paper]
        found: dict[int, list[Member]] = {paper.pk: [] for paper in papers}
        conflicts = conference_policy.visible_conflicts(self.viewer).filter(document__in=papers)
        for conflict in conflicts.select_related("member"):
            if conflict.member.is_on_committee:
                found[conflict.document_id].append(conflict.member)
        return found

    @property
    def mark(self) -> str:
        """A digest of what the viewer is shown, by which their page knows whether to redraw."""
        shown = [(item.paper and item.paper.title, item.must_leave) for item in self.items]
        return staleness.digest([str(self.meeting.pulse), shown, self.tally, self.places_left])


def tally_of(votes: QuerySet[Vote]) -> dict[str, int]:
    counts = Counter(votes.values_list("choice", flat=True))
    return {choice: counts[choice] for choice in Vote.Choice.values}


class Outlook(NamedTuple):
    chance: float
    places_left: int  # in its track, or else of the shared ones; negative if too many are accepted


@dataclass(frozen=True)
class ChancesAfter:
    """Works out each open paper's chance of one of the places that these decisions leave it."""

    decided: frozenset[tuple[str, str]]
    contests: tuple[Contest, ...]

    def __call__(self, ranking: Ranking) -> dict[str, Outlook]:
        board, found = ranking.board, {}
        accepted = board.mask_of(name for name, own in self.decided if decisions.is_accepted(own))
        settled = board.mask_of(name for name, _ in self.decided)
        for field in Sides(ranking, self.contests).fields:
            places, chance = field.after(accepted, settled)
            for index in np.flatnonzero(~np.isnan(chance)).tolist():
                found[board.documents[index]] = Outlook(float(chance[index]), places)
        return found
