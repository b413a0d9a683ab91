"""Array types, and the few array idioms that every method shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def sum_by(group: Ints, values: Floats, size: int) -> Floats:
    """Add up the values of each of `size` groups."""
    return np.bincount(group, values, minlength=size).astype(np.float64, copy=False)


def count_by(group: Ints, size: int) -> Ints:
    return np.bincount(group, minlength=size).astype(np.int64, copy=False)


def mean_by(group: Ints, values: Floats, size: int) -> Floats:
    """Average the values of each group. An empty group gets NaN."""
    return ratio(sum_by(group, values, size), count_by(group, size).astype(np.float64))


def extremes_by(group: Ints, values: Floats, size: int) -> tuple[Floats, Floats]:
    """Return each group's lowest and highest value. An empty group gets NaN."""
    lowest, highest = np.full(size, np.nan), np.full(size, np.nan)
    np.fmin.at(lowest, group, values)
    np.fmax.at(highest, group, values)
    return lowest, highest


def ratio(numerator: Floats, denominator: Floats, otherwise: float = np.nan) -> Floats:
    """Divide, giving `otherwise` where the denominator is zero."""
    result = np.full(np.broadcast(numerator, denominator).shape, otherwise, np.float64)
    np.divide(numerator, denominator, out=result, where=denominator != 0)
    return result


def nullable(values: Floats) -> list[float | None]:
    """Turn an array into a list for JSON, with None for NaN."""
    cells: list[float | None] = values.tolist()
    for index in np.flatnonzero(np.isnan(values)).tolist():
        cells[index] = None
    return cells
