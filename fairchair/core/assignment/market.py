"""An assignment problem as arrays of whole numbers, which is how the solvers need it."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fairchair.core.arrays import Floats, Ints, Mask, count_by
from fairchair.core.assignment.problem import Pair, Problem
from fairchair.core.errors import InputError
from fairchair.core.numbers import LARGEST, finite, in_range, whole
from fairchair.core.wording import quoted

MOST_PAIRS = 400_000_000  # at six bytes each
_LARGEST_GAIN = 10**9  # fits 32 bits
_LARGEST_COST = 2**60  # leaves the flow solver some room in 64 bits
_PAIRS_PER_BLOCK = 500_000
_DIGITS = re.compile("[0-9]+")


class Links(NamedTuple):
    """Pairs of paper and referee, held as two arrays of indices.

    Link k joins `document[k]` to `referee[k]`. As a tuple, it indexes a matrix.
    """

    document: Ints
    referee: Ints

    def only(self, kept: Mask | Ints) -> "Links":
        return Links(self.document[kept], self.referee[kept])

    def plus(self, *others: "Links") -> "Links":
        return Links(*map(np.concatenate, zip(self, *others, strict=True)))

    def copy(self) -> "Links":
        return Links(self.document.copy(), self.referee.copy())


NO_LINKS = Links(np.zeros(0, np.int64), np.zeros(0, np.int64))


@dataclass(frozen=True)
class Market:
    documents: list[str]
    referees: list[str]
    wanted: Ints
    quota: Ints
    locked: Links
    held: Ints  # each paper's locked referees
    load: Ints  # each referee's locked papers
    gain: NDArray[np.int32]  # papers × referees, in multiples of `unit`
    allowed: Mask  # the pairs that may be added, quotas aside
    unit: float
    rounding: float  # the most by which a gain misses its value

    @classmethod
    def of(cls, problem: Problem) -> Self:
        pairs = sorted(set(problem.locked))
        documents = _in_order({*problem.documents, *map(itemgetter(0), pairs)})
        referees = _in_order({*problem.referees, *map(itemgetter(1), pairs)})
        shape = len(documents), len(referees)
        if math.prod(shape) > MOST_PAIRS:
            raise InputError(f"Papers times referees may be {MOST_PAIRS:,} at most.")
        wanted = _counts(problem.documents, documents, "The number of referees for")
        quota = _counts(problem.referees, referees, "The quota of")
        locked, _ = _links(pairs, documents, referees)
        listed, known = _links(problem.values, documents, referees)
        default = in_range("default", problem.default, -LARGEST, LARGEST)
        values = np.append(_numbers(problem.values)[known], default)
        unit = _unit(values, _largest_gain(shape, wanted, quota))
        gains = np.rint(values / unit)
        gain = np.full(shape, gains[-1], np.int32)
        gain[listed] = gains[:-1]
        allowed = _within_tracks(problem, documents, referees)
        allowed &= quota > 0
        if problem.only is not None:
            among = np.zeros(shape, bool)
            among[_links(problem.only, documents, referees)[0]] = True
            allowed &= among
        allowed[locked.plus(_links(problem.forbidden, documents, referees)[0])] = False
        return cls(
            documents,
            referees,
            wanted,
            quota,
            locked,
            held=count_by(locked.document, shape[0]),
            load=count_by(locked.referee, shape[1]),
            gain=gain,
            allowed=allowed,
            unit=unit,
            rounding=0 if _are_whole(values / unit) else unit / 2,
        )

    @property
    def need(self) -> Ints:
        return (self.wanted - self.held).clip(min=0)

    @property
    def room(self) -> Ints:
        return (self.quota - self.load).clip(min=0)

    def gains(self, links: Links) -> Ints:
        return self.gain[links].astype(np.int64)

    def sums(self, chosen: Links) -> Ints:
        """Add up each paper's gains, those of its locked referees included."""
        links = chosen.plus(self.locked)
        sums = np.zeros(len(self.documents), np.int64)
        np.add.at(sums, links.document, self.gains(links))
        return sums

    def blocks(self, rows: Ints) -> Iterator[Ints]:
        """Split papers or links into batches, so that no temporary matrix grows large."""
        size = max(1, _PAIRS_PER_BLOCK // max(1, len(self.referees)))
        return (rows[start : start + size] for start in range(0, len(rows), size))


def _in_order(names: Iterable[str]) -> list[str]:
    """Sort names so that paper 2 precedes paper 10. The order of the input leaves no trace."""
    return sorted(names, key=lambda name: (_DIGITS.sub(lambda run: run[0].zfill(20), name), name))


def _counts(given: Mapping[str, int], names: list[str], what: str) -> Ints:
    counts = [whole(f"{what} {quoted(name)}", given.get(name, 0), 0) for name in names]
    return np.array(counts, np.int64)


def _links(
    pairs: Collection[Pair], documents: list[str], referees: list[str]
) -> tuple[Links, Mask]:
    """Turn pairs of names into links, and return a mask of the pairs whose names are both known."""

    def positions(side: int, names: list[str]) -> Ints:
        index = {name: position for position, name in enumerate(names)}
        found = map(index.get, map(itemgetter(side), pairs), repeat(-1))
        return np.fromiter(found, np.int64, len(pairs))

    links = Links(positions(0, documents), positions(1, referees))
    known = (links.document >= 0) & (links.referee >= 0)
    return links.only(known), known


def _numbers(values: Mapping[Pair, float]) -> Floats:
    try:
        numbers = np.fromiter(values.values(), np.float64, len(values))
        if (np.abs(numbers) <= LARGEST).all():
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    document, referee = min(pair for pair, value in values.items() if finite(value) is None)
    raise InputError(
        f"The value of {quoted(referee)} for paper {quoted(document)} is not an ordinary number."
    )


def _largest_gain(shape: tuple[int, int], wanted: Ints, quota: Ints) -> float:
    """Return the largest gain that cannot overflow the flow solver.

    It leaves room for the weights that `flow` and its solver put on top of a gain.
    """
    levels = min(int(wanted.max(initial=0)), shape[1]) + 2
    loads = min(int(quota.max(initial=0)), shape[0]) + 2
    weights = (sum(shape) + 2) * levels * loads * 2 * (min(shape) + 2)
    return min(_LARGEST_GAIN, _LARGEST_COST / weights)


def _unit(values: Floats, largest_gain: float) -> float:
    """Choose the unit in which values become whole gains.

    It is the coarsest power of ten that loses nothing, or else the finest that fits.
    """
    largest = max(float(np.abs(values).max()), 1 / LARGEST)
    finest = math.ceil(math.log10(largest / largest_gain))
    for exponent in range(math.floor(math.log10(largest)), finest, -1):
        unit = 10.0**exponent
        if _are_whole(values[:100] / unit) and _are_whole(values / unit):
            return unit
    return 10.0**finest


def _are_whole(numbers: Floats) -> bool:
    return bool(np.allclose(numbers, np.rint(numbers), rtol=1e-14, atol=1e-12))


def _within_tracks(problem: Problem, documents: list[str], referees: list[str]) -> Mask:
    tracks, track = np.unique(
        np.array([problem.tracks.get(name) or "" for name in documents], str), return_inverse=True
    )
    takes = np.ones((len(tracks), len(referees)), bool)
    for position, referee in enumerate(referees):
        if (own := problem.referee_tracks.get(referee)) is not None:
            takes[:, position] = [not name or name in own for name in tracks.tolist()]
    return takes[track]
