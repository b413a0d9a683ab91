"""Say how near each referee's publications are to each paper. No text leaves the machine."""

from fairchair.core.affinity.matrix import Matrix, matrix_of
from fairchair.core.affinity.pairs import DEFAULT_TOP, METHODS, Affinities, Affinity, affinity

__all__ = ["DEFAULT_TOP", "METHODS", "Affinities", "Affinity", "Matrix", "affinity", "matrix_of"]
