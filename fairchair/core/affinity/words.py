"""Turn texts into vectors of their words, weighted by TF-IDF."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from fairchair.core.texts import numbered

# Rarity would weigh these down too, but only among many publications.
_OF_NO_SUBJECT = """
about above after again all also am among an and any are as at be because been before being between
both but by can could did do does during each either for from further had has have having he her
here him his how however if in into is it its itself may me might more most much must my neither no
nor not of off on once only onto or other our ours out over own same she should since so some such
than that the their them then there therefore these they this those though through thus to too under
until up upon us very via was we were what when where whether which while who whom whose why will
with within without would yet you your
"""


def vectors(papers: list[str], publications: Iterable[str]) -> tuple[Any, Any]:
    """Return the unit vectors of the papers and of the publications, as sparse rows.

    A word's rarity is taken among the publications alone, so that no paper bears on another's.
    """
    words, starts, numbers = numbered(chain(papers, publications))
    shape = len(starts) - 1, len(numbers)
    found = sparse.csr_array((np.ones(len(words), np.float32), words, starts), shape)
    found.sum_duplicates()
    holding = np.bincount(found[len(papers) :].indices, minlength=len(numbers))
    rarity = 1 + np.log((1 + shape[0] - len(papers)) / (1 + holding))
    idle = {*_OF_NO_SUBJECT.split(), *(w for w in numbers if w.isdecimal() or _is_a_letter(w))}
    rarity[[numbers[word] for word in idle & numbers.keys()]] = 0
    found.data = (1 + np.log(found.data)) * rarity[found.indices].astype(np.float32)
    found.eliminate_zeros()
    lengths = np.sqrt(found.power(2).sum(axis=1))
    found.data /= np.repeat(lengths, np.diff(found.indptr))
    return found[: len(papers)], found[len(papers) :]


def _is_a_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()
