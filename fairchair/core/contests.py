"""Documents that compete for places of their own, as a track's do, inside one ranking."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Ints, Mask
from fairchair.core.places import chances_among
from fairchair.core.ranking import BANDS, Ranking, bands_of
from fairchair.core.ranks import UNRANKED


class Contest(NamedTuple):
    documents: Collection[str]
    places: int


class Remaining(NamedTuple):
    places: int  # negative if too many are accepted
    chance: Floats  # of each member that is still open, to deserve one of them; NaN for others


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

    def after(self, accepted: Mask, settled: Mask) -> Remaining:
        """Work the chances out again for the places that the decisions so far have left."""
        places = self.places - int((accepted & self.members).sum())
        return Remaining(
            places, chances_among(self.ranking, self._rivals & ~settled, max(places, 0))
        )

    @cached_property
    def ranks(self) -> Ints:
        """Each member's rank among the members. The other documents are unranked."""
        rank = self.ranking.columns.rank
        ahead = np.searchsorted(np.sort(rank[self._rivals]), rank)
        return np.where(self._rivals, ahead + 1, UNRANKED)

    @cached_property
    def bands(self) -> Ints:
        return bands_of(self.chance, self.above, self.below)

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


class OwnCut(NamedTuple):
    """How one document stands in its own field."""

    rank: int
    places: int
    chance: float
    band: str


def own_cuts(ranking: Ranking, contests: Sequence[Contest]) -> dict[str, OwnCut]:
    """Say how each document stands that has a rank, and a cut in its field."""
    return {
        name: OwnCut(rank, own.places, chance, BANDS[band])
        for own in Sides(ranking, contests).fields
        for name, rank, chance, band in zip(
            ranking.board.documents,
            own.ranks.tolist(),
            own.chance.tolist(),
            own.bands.tolist(),
            strict=True,
        )
        if rank != UNRANKED
    }
