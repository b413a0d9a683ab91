"""Choose the documents that a meeting has time for, and say what is at stake in the rest."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Mask
from fairchair.core.ranking import BANDS, Ranking
from fairchair.core.wording import FLOORS


class Group(NamedTuple):
    """Some documents, and how many of them are expected to be on the wrong side of the cut."""

    members: Mask
    misplaced: float  # by the model's chances
    misplaced_at_worst: float  # with high chances lowered to what trials support

    @property
    def size(self) -> int:
        return int(self.members.sum())


@dataclass(frozen=True)
class Agenda:
    discussed: Group
    above: Group  # the others that have a place
    below: Group  # and those that have none, with any that are tied at the cut


def agenda(ranking: Ranking, size: int) -> Agenda:
    """Take up to `size` documents: those likeliest to be on the wrong side of the cut.

    Talking can only mend a wrong side, so no other choice of that size is expected to mend more.
    """
    chance, above = np.nan_to_num(ranking.columns.accept_chance), ranking.above_cut
    doubt = np.where(above, 1 - chance, chance)
    worst = np.where(above, 1 - _at_least(chance), chance)
    unsettled = ranking.order[ranking.bands[ranking.order] == BANDS.index("discuss")]
    chosen = np.zeros(len(chance), bool)
    chosen[unsettled[np.argsort(-doubt[unsettled], kind="stable")[:size]]] = True
    others = (ranking.bands >= 0) & ~chosen

    def group(members: Mask) -> Group:
        return Group(members, float(doubt[members].sum()), float(worst[members].sum()))

    return Agenda(group(chosen), group(others & above), group(others & ~above))


def _at_least(chance: Floats) -> Floats:
    floors = sorted(FLOORS.items(), reverse=True)
    return np.select([chance >= stated for stated, _ in floors], [v for _, v in floors], chance)
