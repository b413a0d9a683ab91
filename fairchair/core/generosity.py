"""Say whether an area chair recommends more papers than their scores explain, or fewer."""

from typing import NamedTuple

import numpy as np

from fairchair.core.arrays import Floats, Ints, Mask

FEWEST_OF_OTHERS = 10  # recommendations to learn from
_Z = 1.96  # for an interval of 95%
_RIDGE = 0.05  # keeps the fit finite where recommendations follow the scores exactly
_MOST_STEPS = 50


class Generosity(NamedTuple):
    papers: int
    recommended: int  # for acceptance
    expected: float  # as the other area chairs would recommend them, by their scores
    interval: tuple[float, float]  # of `excess`

    @property
    def excess(self) -> float:
        return self.recommended - self.expected

    @property
    def tendency(self) -> str:
        """ "generous" or "strict" if the interval leaves out 0, and else empty."""
        return "generous" if self.interval[0] > 0 else "strict" if self.interval[1] < 0 else ""


def generosity(scores: Floats, accepts: Mask, area_chairs: Ints) -> dict[int, Generosity]:
    """Compare each area chair's count of accepts with what a logistic fit to the others expects.

    The arrays have an entry for each recommendation. The interval allows for the luck of the
    papers and for the fit's own doubt.
    """
    if not len(scores):
        return {}
    terms = np.column_stack([np.ones(len(scores)), (scores - scores.mean()) / (scores.std() or 1)])
    pooled, _ = _fit(terms, accepts, np.zeros(2))
    found = {}
    for key in np.unique(area_chairs).tolist():
        own = area_chairs == key
        if (~own).sum() >= FEWEST_OF_OTHERS:
            weights, curvature = _fit(terms[~own], accepts[~own], pooled)
            chance = _chance(terms[own], weights)
            luck = chance * (1 - chance)
            slope = luck @ terms[own]
            spread = np.sqrt(luck.sum() + slope @ np.linalg.solve(curvature, slope))
            count, expected = int(accepts[own].sum()), float(chance.sum())
            reach = float(_Z * spread) + 0.5  # as a count is whole
            interval = count - expected - reach, count - expected + reach
            found[key] = Generosity(int(own.sum()), count, expected, interval)
    return found


def _chance(terms: Floats, weights: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(terms @ weights / 2))


def _fit(terms: Floats, accepts: Mask, weights: Floats) -> tuple[Floats, Floats]:
    """Fit by Newton's method, and return the weights with the curvature at them."""
    for _ in range(_MOST_STEPS):
        chance = _chance(terms, weights)
        curvature = (terms.T * (chance * (1 - chance))) @ terms + _RIDGE * np.eye(2)
        step = np.linalg.solve(curvature, (accepts - chance) @ terms - _RIDGE * weights)
        weights = weights + step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 1e-6:
            break
    return weights, curvature
