"""Share places of several kinds out along a ranking: the best kind first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Ints, Mask
from fairchair.core.chances import chances
from fairchair.core.ranking import Ranking
from fairchair.core.ranks import UNRANKED, last_places

NO_KIND = -1


class Tie(NamedTuple):
    """Documents of one rank whose places are not all of one kind."""

    documents: list[int]
    kinds: list[int]  # of those places, from the best


def share_out(ranks: Ints, places: Sequence[int]) -> tuple[Ints, list[Tie]]:
    """Return each document's kind of place, as an index into `places`, and the ties at the cuts.

    One beyond all places gets `len(places)`. One that is unranked, or in a tie, gets NO_KIND.
    """
    cuts = np.cumsum(places)
    first, last = np.searchsorted(cuts, ranks), np.searchsorted(cuts, last_places(ranks))
    is_tied = first != last
    ties = []
    for rank in np.unique(ranks[is_tied]).tolist():
        documents = np.flatnonzero(ranks == rank)
        kinds = np.searchsorted(cuts, rank + np.arange(len(documents)))
        ties.append(Tie(documents.tolist(), kinds.tolist()))
    return np.where(is_tied | (ranks == UNRANKED), NO_KIND, first), ties


def chances_among(ranking: Ranking, rivals: Mask, places: int) -> Floats:
    """Return each rival's chance of deserving one of these places, and NaN for other documents."""
    fit, chance = ranking.calibration, np.full(len(rivals), np.nan)
    found = chances(fit.quality[rivals], fit.quality_sd[rivals], places, ranking.options.seed)
    chance[rivals] = found.accept_chance
    return chance
