"""Documents that compete for places of their own, as a track's do, inside one ranking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Mask
from fairchair.core.places import chances_among
from fairchair.core.ranking import Ranking


class Contest(NamedTuple):
    documents: Collection[str]
    places: int


@dataclass(frozen=True)
class Field:
    """The documents of a ranking that share one cut."""

    ranking: Ranking
    members: Mask
    places: int

    @cached_property
    def cut(self) -> float:
        """The quality that a member must beat, or NaN if all or none get a place."""
        running = self.members & ~self.ranking.board.withdrawn
        rivals, places = np.sort(self.ranking.calibration.quality[running])[::-1], self.places
        return float(rivals[places - 1 : places + 1].mean()) if 0 < places < len(rivals) else np.nan

    @cached_property
    def chance(self) -> Floats:
        """Each member's chance of deserving one of the places."""
        if self._is_everyone:
            return self.ranking.columns.accept_chance
        return chances_among(self.ranking, self._rivals, self.places)

    @cached_property
    def last_rank(self) -> int:
        """The rank, in the whole ranking, of the member that has the last place."""
        return self._nth_rank(self.places)

    @cached_property
    def below(self) -> Mask:
        """The members that rank below the cut, and are in no tie at it."""
        return np.asarray(self._rivals & (self.ranking.columns.rank > self.last_rank))

    @cached_property
    def above(self) -> Mask:
        """The members that have a place, and are in no tie at the cut."""
        if self._rivals.sum() <= self.places:
            return self._rivals
        first_out = self._nth_rank(self.places + 1)
        return np.asarray(self._rivals & (self.ranking.columns.rank < first_out))

    @property
    def wrong_accepts(self) -> float:
        if self._is_everyone:
            return self.ranking.expected_wrong_accepts or 0.0
        return float(self.chance[self.below].sum())

    @cached_property
    def _rivals(self) -> Mask:
        return np.asarray(self.members & self.ranking.board.competing)

    def _nth_rank(self, place: int) -> int:
        return int(np.sort(self.ranking.columns.rank[self._rivals])[:place].max(initial=0))

    @property
    def _is_everyone(self) -> bool:
        return self.places == self.ranking.options.accept and bool(self.members.all())


def fields_of(ranking: Ranking, contests: Sequence[Contest] = ()) -> list[Field]:
    """List the documents in no contest, with the places that are left, and then each contest."""
    board = ranking.board
    own = [Field(ranking, board.mask_of(each.documents), each.places) for each in contests]
    rest = ~board.mask_of(name for each in contests for name in each.documents)
    taken = sum(min(f.places, int((f.members & ~board.withdrawn).sum())) for f in own)
    return [Field(ranking, rest, max((ranking.options.accept or 0) - taken, 0)), *own]


def field_of(fields: Sequence[Field], index: int) -> Field:
    return next(each for each in fields if each.members[index])


class Sides:
    """On which side of its own cut each document stands. One with no cut is on neither."""

    def __init__(self, ranking: Ranking, contests: Sequence[Contest] = ()) -> None:
        rest, *own = fields_of(ranking, contests)
        self.fields = own if ranking.options.accept is None else [rest, *own]
        nobody = np.zeros(len(ranking.board.documents), bool)
        self.above: Mask = np.any([nobody, *(each.above for each in self.fields)], axis=0)
        self.below: Mask = np.any([nobody, *(each.below for each in self.fields)], axis=0)
