"""Score every paper against every referee, from the vectors of their texts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairchair.core.arrays import Ints, Mask
from fairchair.core.errors import InputError

MOST_PAIRS = 400_000_000  # at eight bytes each
_CELLS_AT_ONCE = 4_000_000


class Matrix(NamedTuple):
    """Two matrices with a row for each paper and a column for each referee."""

    affinity: NDArray[np.float32]
    closest: NDArray[np.int32]  # the index of the referee's publication that is most like it

    def best(self, for_a_referee: int, for_a_paper: int) -> Mask:
        """Mark each referee's best papers, and each paper's best referees."""
        kept = np.zeros(self.affinity.shape, bool)
        _mark(self.affinity, kept, for_a_paper)
        _mark(self.affinity.T, kept.T, for_a_referee)
        return kept

    def strengths(self) -> NDArray[np.float16]:
        """Put each paper's affinities on one scale: 0 up to its median referee, 1 for its best.

        Raw values differ by method and by paper, so no one weight would suit them.
        """
        found = np.zeros(self.affinity.shape, np.float16)
        for rows in _blocks(*self.affinity.shape):
            own = self.affinity[rows]
            # With a 0 among them, so that a lone referee stands above the median.
            usual = np.median(np.pad(own, [(0, 0), (0, 1)]), axis=1, keepdims=True)
            span = own.max(axis=1, keepdims=True, initial=0) - usual
            found[rows] = np.clip((own - usual) / np.maximum(span, 1e-6), 0, 1)
        return found


def matrix_of(papers: Any, publications: Any, owners: Ints) -> Matrix:
    """Average a paper's likeness to a referee's publications, with weights 1, 1/2, 1/3, …

    The likest publication weighs most. Vectors are unit rows, sparse or dense, and `owners`
    numbers each publication's referee from 0.
    """
    counts = np.bincount(owners)
    shape = papers.shape[0], len(counts)
    if shape[0] * shape[1] > MOST_PAIRS:
        raise InputError(f"Papers times referees may be {MOST_PAIRS:,} at most.")
    # Referees with equally many publications come together, and are scored as one array.
    order = np.lexsort((owners, counts[owners]))
    groups = [(size, np.flatnonzero(counts == size)) for size in np.unique(counts).tolist()]
    is_dense = isinstance(publications, np.ndarray)
    columns = publications[order].T if is_dense else publications[order].T.tocsr()
    found = Matrix(np.zeros(shape, np.float32), np.zeros(shape, np.int32))
    for rows in _blocks(shape[0], len(owners)):
        product, start = papers[rows] @ columns, 0
        likeness = product if is_dense else product.toarray()
        for size, referees in groups:
            starts = start + size * np.arange(len(referees))
            start += size * len(referees)
            own = likeness[:, starts[0] : start].reshape(-1, len(referees), size)
            weights = 1 / np.arange(size, 0, -1, dtype=np.float32)
            found.closest[rows, referees] = order[starts + own.argmax(axis=2)]
            found.affinity[rows, referees] = np.sort(own, axis=2) @ (weights / weights.sum())
    np.clip(found.affinity, 0, 1, out=found.affinity)
    return found


def _blocks(rows: int, columns: int) -> Iterator[slice]:
    size = max(1, _CELLS_AT_ONCE // max(1, columns))
    return (slice(start, start + size) for start in range(0, rows, size))


def _mark(values: NDArray[np.float32], kept: Mask, most: int) -> None:
    """Mark the `most` highest values of each row."""
    if most >= values.shape[1]:
        kept[:] = True
        return
    for rows in _blocks(*values.shape):
        highest = np.argpartition(-values[rows], most, axis=1)[:, :most]
        np.put_along_axis(kept[rows], highest, True, axis=1)
